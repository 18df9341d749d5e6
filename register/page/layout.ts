import { oneLine } from '../markdown.js';
import type { Span } from '../splice.js';
import { type Decoded, decode } from './decode.js';
import { type Item, isWithin, type Outline, outlineOf, sectionOf } from './outline.js';

export interface Field {
  /** Without its colon. */
  label: string;
  item: Item;
  /** The value as typed, line breaks included, and where it starts. */
  value: string;
  start: number;
}

/** Where a page keeps its fields and its change log. Reading and editing both start here. Offsets are those of `text`. */
export interface Layout extends Outline, Decoded {
  fields: Field[];
  logSection?: Span;
  /** In the page's order. */
  logItems: Item[];
}

const LABEL = /^(\*\*|__)([^*_]{1,60}?)(?:\\?:\s*\1|\1\s*\\?:|\1(?=\s))\s*/;
const LOG_TITLE = /^[^a-z]*(?:change[ -]?log|(?:change|revision|version) history)\b/i;

export function layoutOf(source: string): Layout {
  const decoded = decode(source);
  const outline = outlineOf(decoded.text);
  const logSection = sectionOf(outline, LOG_TITLE) ?? sectionOf(outline, /^(?:history|changes)$/i);
  const fields: Field[] = [];
  const logItems: Item[] = [];
  for (const item of outline.items) {
    if (isWithin(logSection, item.start)) {
      if (!isWithin(logItems.at(-1), item.start)) logItems.push(item);
      continue;
    }
    const own = outline.visible.slice(item.own.start, item.own.end);
    const [lead, , label] = LABEL.exec(`${own} `) ?? [];
    if (!lead || !label) continue;
    const start = Math.min(item.own.start + lead.length, item.own.end);
    fields.push({ label: oneLine(label), item, value: own.slice(lead.length).trimEnd(), start });
  }
  return Object.assign(outline, decoded, { fields, logSection, logItems });
}

const LABELS = {
  kind: /^kind$/,
  version: /^version$/,
  reviewed: /^last[ -]review(?:ed)?(?: on)?$/,
  owner: /^counterpart[ -]owner(?:s|\(s\))?$/,
  principals: /^principal(?:s|\(s\))?$/,
};

export function fieldsOf({ fields }: Layout, name: keyof typeof LABELS): Field[] {
  return fields.filter((field) => LABELS[name].test(field.label.toLowerCase()));
}

/** The number in a Version field, and where it stands in the page. */
export function versionOf(field: Field | undefined): (Span & { number: number }) | undefined {
  const [, lead = '', digits] = /^([*_`"]*v?)(\d{1,9})(?![\da-z]|[.-]\d)/i.exec(field?.value ?? '') ?? [];
  if (!field || !digits) return undefined;
  const start = field.start + lead.length;
  return { start, end: start + digits.length, number: Number(digits) };
}
