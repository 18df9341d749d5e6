/** What the words in an owner field look like. */

import { unique } from '../collections.js';
import { withoutEmails, wordsOf } from '../person.js';

const HANDLE =
  /(?:(?<![\p{L}\d.@/+-])@|(?:https?:\/\/)?(?:www\.)?github\.com\/)([a-z\d][\w-]*)\/?(?![\p{L}\p{M}\w/-]|\.\w)/giu;
/** Words that stand between identifiers, and are no part of a name. */
const FILLER = /^(?:e-?mail|github|gh|handle|on|at|or|and)$/i;
const MENTION = /(?<![\p{L}\d.@/+-])@(\p{L}[\p{L}\p{M}'’-]*\.?)(?= (\p{L}[\p{L}\p{M}'’-]*)(?![\w.-]*@)( \p{Lu})?)/gu;

/** Wikis write a person as `@Pia Lund`. That is a name, and the login `pia` may be a stranger's. */
function mentionsAsNames(text: string): string {
  return text.replace(MENTION, (mention, first: string, second: string, third: string | undefined, at: number) => {
    // In `@plund Pia Lund` and `Pia Lund @plund since May`, the name stands beside a handle.
    const isBesideName = /^[a-z]/.test(first) && (at > 0 || (/^\p{Lu}/u.test(second) && third));
    const startsNote =
      /^[a-z]/.test(second) && (soundsLikeProse(second) || /\p{Lu}\S+ \p{Lu}\S+ $/u.test(text.slice(0, at)));
    return isBesideName || startsNote || FILLER.test(second) ? mention : first;
  });
}

/** With those that were read as the start of a name. */
export function possibleHandlesIn(text: string): string[] {
  return unique([...withoutEmails(text).matchAll(HANDLE)].flatMap((match) => match[1] ?? []));
}

export function handlesIn(text: string): string[] {
  return possibleHandlesIn(mentionsAsNames(text));
}

/** A mention that links to Slack or GitLab is no GitHub login. */
export function handlesLinkedElsewhere(markdown: string): string[] {
  const links = markdown.matchAll(/\[([^[\]]*)\]\(<?https?:\/\/([^/()]*)/g);
  return [...links].flatMap(([, label = '', host = '']) => (/github|\.ghe\./i.test(host) ? [] : handlesIn(label)));
}

export function withoutIdentifiers(text: string): string {
  return withoutEmails(mentionsAsNames(text).replaceAll('mailto:', ' ')).replace(HANDLE, ' ');
}

export function isOnlyIdentifiers(text: string): boolean {
  return wordsOf(withoutIdentifiers(text)).every((word) => FILLER.test(word));
}

const NOBODY =
  /^(?:currently |still )?(?:unassigned|unowned|ownerless|orphaned|vacant|none|nobody|no[ -]one|not (?:yet |currently )?(?:assigned|owned)|no (?:\w+ )?owner)(?: yet| currently| now)?$/i;
const PLACEHOLDER = /^(?:tb[acd]|todo|n\/?a|none|nobody|no one|unknown|unowned|vacant|pending|unassigned)\b/i;
const TEAM = /^@[\w-]+\/[\w.-]+$|^(?:the )?(?:team|squad)\s|(?:^|[\s-])(?:team|squad)$/i;

// These two lists only make a name doubtful, which a person is then asked about.
const UNIT_WORD =
  /\b(?:services?|platforms?|operations|ops|devops|sre|engineering|infra(?:structure)?|automation|security|support|systems|networking|data|product|group|department|on-?call|rota|tooling|cloud|core|office|team|squad|guild|tribe|division|helpdesk|planning|admins?|maintainers|everyone|no-?reply)\b/i;
const PROSE_WORD =
  /\b(?:no|not|the|of|from|for|with|to|be|is|has|was|left|leaving|formerly|former|previously|ask|see|contact|backup|owner|owners|new|needs?|needed|wanted|open|someone|interim|acting|lead|manager|until|replacing|maybe|probably|vacant|vacancy|hiring|awaiting|pending|review|transition|unassigned|unclaimed|position|role|name)\b/i;

export const saysNobody = (text: string): boolean => NOBODY.test(text);
export const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);
export const saysTeam = (text: string): boolean => TEAM.test(text);
export const soundsLikeTeam = (text: string): boolean => UNIT_WORD.test(text);
export const soundsLikeProse = (text: string): boolean => PROSE_WORD.test(text);

/** A first name and a surname, neither cut to an initial. Scripts without spaces write them as one word. */
export function hasNameShape(name = ''): boolean {
  const words = wordsOf(name);
  if (/[^\p{L}\p{M}\p{N}\s.'’ʼ‐‑-]/u.test(name) || words.length > 6) return false;
  if (/^[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\s]{2,}$/u.test(name)) return true;
  return name.includes(' ') && words.length > 1 && [words[0], words.at(-1)].every((word = '') => word.length > 1);
}

export function isFullName(name = ''): boolean {
  return hasNameShape(name) && !soundsLikeTeam(name) && !soundsLikeProse(name);
}
