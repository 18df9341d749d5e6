/** Inline Markdown: reading what authors type, and writing text that stays text in MDX. */

/** An escaped character, or a code span with its fence and content. */
const ESCAPE_OR_CODE = /\\.|(?<!`)(`{1,8})(?!`)(.{1,500}?)(?<!`)\1(?!`)/gs;

export function replaceCodeSpans(markdown: string, replace: (code: string) => string): string {
  return markdown.replace(ESCAPE_OR_CODE, (match, _fence, code?: string) => (code ? replace(code.trim()) : match));
}

export function codeSpansIn(markdown: string): string[] {
  return [...markdown.matchAll(ESCAPE_OR_CODE)].flatMap((match) => match[2]?.trim() || []);
}

export function codeSpan(text: string): string {
  const longestRun = [...text.matchAll(/`+/g)].reduce((longest, [run]) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  const padding = longestRun > 0 ? ' ' : '';
  return fence + padding + oneLine(text) + padding + fence;
}

/** These are invisible, and can make a screen show the text around them backwards. */
export function withoutDirectionMarks(text: string): string {
  return text.replace(/\p{Bidi_Control}/gu, '');
}

export function oneLine(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text.trim();
  return withoutDirectionMarks(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*{}[\]<>~|$]|&(?=#?\w+;)|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}

/** The text that a reader sees: no emphasis, code fences, link targets or escapes. */
export function plainText(markdown: string): string {
  if (!/[[\\*`_]/.test(markdown)) return oneLine(markdown);
  const unlinked = markdown.replace(/(?<!\\)\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, '$1');
  const markup = /\\([!-/:-@[-`{-~])|[*`]|(?<![\p{L}\d])_{1,3}|_{1,3}(?![\p{L}\d])/gu;
  return oneLine(unlinked.replace(markup, '$1'));
}
