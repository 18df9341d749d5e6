import { memoize } from '../collections.js';
import type { FileEdit } from '../facts.js';
import { insertLines, type Splice } from '../splice.js';
import { fieldsOf, layoutOf } from './layout.js';
import type { Page } from './page.js';

const DAY_IN_TEXT = /\d{4}-\d\d-\d\d/;

/** The day in the Last reviewed field, if it holds one in ISO form. */
export const lastReviewed = memoize((page: Page): string | undefined => {
  const day = DAY_IN_TEXT.exec(fieldsOf(layoutOf(page.text), 'reviewed')[0]?.value ?? '')?.[0];
  return day && Date.parse(day) > 0 ? day : undefined;
});

/** Sets Last reviewed, or adds it below the owner. It is no change of behaviour, so the version and the log stay. */
export function setLastReviewed({ path, text: before }: Page, day: string): FileEdit {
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
