import type { FileEdit } from '../facts.js';
import { insertLines, lineNumber, type Splice } from '../splice.js';
import { fieldsOf, type Layout, layoutOf } from './layout.js';

const DAY_IN_TEXT = /\d{4}-\d\d-\d\d/;

export interface Reviewed {
  day: string;
  line: number;
}

/** The Last reviewed field, if it holds a day in ISO form. */
export function reviewedIn(layout: Layout): Reviewed | undefined {
  const [field] = fieldsOf(layout, 'reviewed');
  const day = DAY_IN_TEXT.exec(field?.value ?? '')?.[0];
  return field && day && Date.parse(day) > 0 ? { day, line: lineNumber(layout.text, field.start) } : undefined;
}

export const lastReviewed = (page: { reviewed?: Reviewed }): string | undefined => page.reviewed?.day;

/** Sets Last reviewed, or adds it below the owner. It is no change of behaviour, so the version and the log stay. */
export function setLastReviewed({ path, text: before }: { path: string; text: string }, day: string): FileEdit {
  const layout = layoutOf(before);
  const { text } = layout;
  const [field] = fieldsOf(layout, 'reviewed');
  const [owner] = fieldsOf(layout, 'owner');
  const splices: Splice[] = [];
  if (field) {
    const old = DAY_IN_TEXT.exec(field.value) ?? /^[^\r\n(]*[^\s(]|^/.exec(field.value);
    const start = field.start + (old?.index ?? 0);
    splices.push({
      start,
      end: start + (old?.[0].length ?? 0),
      text: /[*_:]/.test(text[start - 1] ?? '') && !old?.[0] ? ` ${day}` : day,
    });
  } else if (owner) {
    splices.push(insertLines(text, owner.item.end, [`${owner.item.marker}**Last reviewed:** ${day}`]));
  }
  return { path, before, content: layout.edit(splices) };
}
