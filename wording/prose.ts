import type { Person } from '../register/facts.js';
import { codeSpan, withoutDirectionMarks } from '../register/markdown.js';

/**
 * Text with a little structure. Whatever a span holds stays text: only the renderers here write markup, so nothing
 * that a person typed can mention, link or format.
 */
export type Span = string | { code: string } | { strong: string } | { link: string; text: string } | Mention;

/**
 * In Slack, a mention of the person, user group or channel with this `id`. For a person, the id is looked up by
 * `email`. Without an id, and outside Slack, the text in `mention` is shown.
 */
export interface Mention {
  mention: string;
  id?: string;
  email?: string;
}
export type Line = Span[];

const oneLine = (text: string) => withoutDirectionMarks(text).replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');

interface Style {
  text(text: string): string;
  code(text: string): string;
  strong(escaped: string): string;
  link(url: string, escaped: string): string;
  mention?(id: string): string | undefined;
}

function renderer(style: Style): (line: Line) => string {
  const render = (span: Span): string => {
    if (typeof span === 'string') return style.text(oneLine(span));
    if ('code' in span) return style.code(oneLine(span.code));
    if ('mention' in span) return style.mention?.(span.id ?? '') ?? render(span.mention);
    if ('strong' in span) return style.strong(style.text(oneLine(span.strong)));
    return style.link(
      span.link.replace(/[\s<>|()]/g, (it) => `%${it.charCodeAt(0).toString(16).padStart(2, '0')}`),
      style.text(oneLine(span.text)),
    );
  };
  return (line) => line.map(render).join('');
}

export const toPlain = renderer({
  text: (text) => text,
  code: (text) => text,
  strong: (text) => text,
  link: (url, text) => `${text} (${url})`,
});

export function escapeSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

// Slack has no escape for its marks, so one that could open a span is swapped for its look-alike.
const LOOK_ALIKES: Record<string, string> = { '`': 'ˋ', '*': '∗', _: '＿', '~': '∼' };

/** By the first letter of the id. */
const MENTION_MARKS: Record<string, string> = { U: '@', W: '@', S: '!subteam^', C: '#', G: '#' };

/** Finds times written by `isoMinute`, and marks them so that Slack shows each in the reader's own time zone. */
function inReadersTime(text: string): string {
  return text.replace(/\b(\d{4}-\d\d-\d\d) (\d\d:\d\d) UTC\b/g, (whole, day, time) => {
    const seconds = Date.parse(`${day}T${time}Z`) / 1000;
    return seconds > 0 ? `<!date^${seconds}^{date_short}, {time}|${whole}>` : whole;
  });
}

export const toSlack = renderer({
  text: (text) =>
    inReadersTime(escapeSlack(text).replace(/`|(?<![\p{L}\p{N}])[*_~](?=\S)/gu, (mark) => LOOK_ALIKES[mark] ?? mark)),
  mention: (id) => (/^[UWSCG][A-Z\d]+$/.test(id) ? `<${MENTION_MARKS[id.charAt(0)]}${id}>` : undefined),
  code: (text) => `\`${escapeSlack(text).replaceAll('`', 'ˋ')}\``,
  strong: (text) => `*${text.replaceAll('*', '∗')}*`,
  link: (url, text) => `<${escapeSlack(url)}|${text}>`,
});

// GitHub acts on mentions and references even when they are escaped ("closes #1"), but never inside code.
const ACTIVE_ON_GITHUB = /((?:(?<![a-z\d])@[\w-]+(?:\/[\w.-]+)?|#\d+|\bGH-\d+|https?:\/\/[^\s`]+)+)/i;

export const toMarkdown = renderer({
  text: (text) =>
    text
      .split(ACTIVE_ON_GITHUB)
      .map((part, index) => (index % 2 === 1 ? codeSpan(part) : part.replace(/[\\`*_[\]<>&~|$]/g, '\\$&')))
      .join(''),
  code: codeSpan,
  strong: (text) => `**${text}**`,
  link: (url, text) => `[${text}](${url})`,
});

/** The name alone, where there is one: a stranger needs no address. */
export const nameOf = ({ name, email, github }: Person): string =>
  name ?? email ?? (github ? `@${github}` : 'somebody');

export const mentionOf = (person: Person): Mention => ({ mention: nameOf(person), email: person.email });

export function codes(names: string[]): Line {
  return names.flatMap((code, index) => (index === 0 ? [{ code }] : [', ', { code }]));
}
