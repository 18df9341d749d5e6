import { plainText } from '../markdown.js';

export const LAPSING_KINDS = ['Actuation', 'Projection'];
export const EXEMPT_KINDS = ['Observation', 'Dependency', 'Custody'];
export const KINDS = [...LAPSING_KINDS, ...EXEMPT_KINDS];

export const asKind = (word = ''): string | undefined =>
  KINDS.find((kind) => kind.toLowerCase() === word.toLowerCase());
const shown = (value: string) => plainText(value.slice(0, 400));
const wordsIn = (text: string) => text.match(/[\p{L}\d]+/gu) ?? [];

/** The first word of a Kind field, capitalised if it is a kind. */
export function kindIn(value: string): string {
  const [word = ''] = wordsIn(shown(value));
  return asKind(word) ?? word;
}

/** As the template's `Observation | Actuation | …` does. A note, as in `Actuation (was Observation)`, does not. */
export function offersSeveralKinds(value: string): boolean {
  const text = shown(value).replace(/(?<=\p{L}\s*)\([^()]*\)|<\/?(?:br|del|s) ?\/?>|\b(?:or|and)\b/giu, ' , ');
  const choices = [...text.matchAll(/[|/\]]\W*(\p{L}+)/gu)].map(([, word]) => word);
  // `Actuation, Projection` is a list of kinds, and `Actuation, projection of state` is not.
  const list = /^\W*\p{L}+\W+(\p{L}+)(?: (\p{L}+))?/u.exec(text) ?? [];
  if (list[2] === undefined || asKind(list[2])) choices.push(list[1]);
  return choices.some((word) => asKind(word) && asKind(word) !== kindIn(value));
}
