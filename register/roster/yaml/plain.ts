const KEY = String.raw`\w[\w./-]*:`;
const UNQUOTED = String.raw`[\w$/](?:[^\s:]|:(?=\S)| +(?=[^\s#]))*`;
const QUOTED = String.raw`"[^"\\]*"|'[^']*'`;
const WORD = String.raw`\w(?:[\w.:/-]*\w)?`;
const ITEM = `(?:${WORD}|"${WORD}"|'${WORD}')`;
const LIST = String.raw`\[ *(?:${ITEM}(?:, *${ITEM})* *)?\]`;
const VALUE = `(?:${UNQUOTED}|${QUOTED}|${LIST})`;
const PLAIN_LINE = new RegExp(`^(?:---| *(?:(?:- +)?${KEY}|-)(?: +${VALUE})?)? *(?:(?<![^ ])#.*)?$`);
/** A control character, or an empty item with another item below it. The two parsers may read those differently. */
const DISPUTED = /[^\P{Cc}\r\n]|\r(?!\n)|^ *-\s+(?:#.*[\r\n]\s*)*-\s/mu;

/**
 * Whether each line is blank, a comment, or as simple as `- id: dispatch` or `scopes: [vans:read, vans:write]`.
 * Such text has no anchor, alias, merge key, tag or block scalar, and no quote or bracket that is closed on a later line.
 */
export function isPlain(yaml: string): boolean {
  return !DISPUTED.test(yaml) && yaml.split(/\r?\n/).every((line) => PLAIN_LINE.test(line));
}
