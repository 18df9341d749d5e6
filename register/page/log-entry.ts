/** Reads an entry back. Every wording that change-log.ts has ever written must stay readable. */
import { type PrincipalScopes, UNKNOWN_CLIENTS } from '../facts.js';
import { oneLine, plainText, replaceCodeSpans } from '../markdown.js';
import { type LogEntry, type Loss, NO_CLIENTS_NAMED, SEPARATORS } from './change-log.js';

// The patterns see each code span as its number in braces, so no name can pass for wording.
const CODE = String.raw`\{(\d+)\}`;
const ROWS = String.raw`(?<rows>(?:\{\d+\}(?: ?\([^()]*\))?[,; ]*(?:and )?)+)`;
const ROW = new RegExp(String.raw`${CODE}(?: ?\(([^()]*)\))?`, 'g');
const STAMP = /^(?:[\d\s:.,/|()[\]*_\\–—-]|v(?:ersion )?(?=\d))*/i;
const FREEZE = /^counterpart ownership lapsed(?:,? unclaimed since\b|; write scopes removed from )/i;
const CLAIM = /^counterpart ownership claimed by (?!(?:nobody|no[ -]one|unassigned)(?:[.,;]|$))/i;
const RESTORE = /^freeze lifted until (\d{4}-\d\d-\d\d(?:T[\d:]{5,8}Z)?)/i;
const REASON = /^freeze lifted until \S+ \((.+?)\)(?:; write scopes? restored (?:to|for) \{|\.$)/i;
const ASKED_BY = / Asked for by: (.+)\.$/;
const REMOVED = new RegExp(`^[^;]*; write scopes? removed from ${ROWS}`, 'i');
const RESTORED = new RegExp(`scopes? restored (?:to|for) ${ROWS}`, 'i');
const SURVIVING = new RegExp(`The freeze is partial: possible writes remain with ${ROWS}`);
const SETTLED = new RegExp(`(?:Left to put back by hand|Already back in the roster): ${ROWS}`, 'g');
const PLACE = String.raw` at \{(?<at>\d+)\} in \{(?<path>\d+)\}(?: \((?<files>[^()]*)\))?`;
const LISTS = new RegExp(`The lists?(?:${PLACE})?(?:, separated by (?<style>[a-z ]{1,20}),)? gave up ${ROWS}`, 'g');
const BORROWED = new RegExp(String.raw`For ${CODE} this undoes ${CODE} v(\d+)`, 'g');
/** Files times clients could otherwise outgrow the page many times over. What is left out is not restored. */
const MOST_FILES = 200;

export function stampIn(text: string): Pick<LogEntry, 'date' | 'version'> {
  return {
    date: /\d{4}-\d\d-\d\d/.exec(text)?.[0] ?? '',
    version: Number(/(?<![a-z])v(?:ersion )?(\d{1,9})/i.exec(text)?.[1] ?? 0),
  };
}

/** Whom a freeze names as having left, as it is written. */
export function lastOwnersIn({ text }: LogEntry): string {
  // A name may hold a full stop, so the sentence ends only where the entry does, or where another of its sentences begins.
  return /Last owned by (.*?)\.(?= The (?:freeze|lists?) |$)/.exec(text)?.[1] ?? '';
}

export function parseEntry(markdown: string): LogEntry {
  const text = oneLine(markdown);
  const codes: string[] = [];
  const numbered = replaceCodeSpans(text.replace(/\{(?=\d+\})/g, '{ '), (code) => `{${codes.push(code) - 1}}`);
  const stamp = STAMP.exec(numbered)?.[0] ?? '';
  const words = numbered.slice(stamp.length);
  const { date, version } = stampIn(stamp);
  const entry: LogEntry = {
    date,
    version,
    type: 'other',
    text,
    scopes: [],
    losses: [],
    surviving: [],
    settled: [],
    borrowed: [],
  };

  const code = (number = '') => codes[Number(number)] ?? '';
  const codesIn = (list = '') => [...list.matchAll(new RegExp(CODE, 'g'))].map((match) => code(match[1]));
  const rowsIn = (match: RegExpMatchArray | null): PrincipalScopes[] =>
    [...(match?.groups?.rows ?? '').matchAll(ROW)].map((row) => ({ principal: code(row[1]), scopes: codesIn(row[2]) }));
  const scopesIn = (match: RegExpMatchArray | null) => rowsIn(match).filter(({ scopes }) => scopes.length > 0);
  const textIn = (match: RegExpMatchArray | null) =>
    plainText((match?.[1] ?? '').replace(new RegExp(CODE, 'g'), (_, it) => code(it))).slice(0, 300) || undefined;

  const until = Date.parse(RESTORE.exec(words)?.[1] ?? '') || undefined;
  if (until || CLAIM.test(words)) {
    const borrowed = [...words.matchAll(BORROWED)].map(([, principal, page, version]) => ({
      principal: code(principal),
      page: code(page),
      version: Number(version),
    }));
    const settled = [...words.matchAll(SETTLED)].flatMap(scopesIn);
    return {
      ...entry,
      type: until ? 'restore' : 'claim',
      until,
      reason: textIn(REASON.exec(words)),
      by: textIn(ASKED_BY.exec(words)),
      scopes: scopesIn(RESTORED.exec(words)),
      settled,
      borrowed,
    };
  }
  if (!FREEZE.test(words)) return entry;

  const lists = [...words.matchAll(LISTS)].flatMap((match): Loss[] => {
    const { at, path, files, style } = match.groups ?? {};
    const separator = style ? { separator: SEPARATORS[style as keyof typeof SEPARATORS] } : {};
    const rows = scopesIn(match).map((row) => ({ ...row, ...separator }));
    if (!at) return rows;
    const folder = code(path).replace(/^\.\/$/, '');
    const paths = files ? codesIn(files).map((name) => folder + name) : [code(path)];
    return paths.slice(0, MOST_FILES).flatMap((file) => rows.map((row) => ({ ...row, place: { file, at: code(at) } })));
  });
  const scopes = scopesIn(REMOVED.exec(words));
  const placed = new Set(lists.map(({ principal }) => principal));
  const unknown = words.includes(NO_CLIENTS_NAMED) ? [{ principal: UNKNOWN_CLIENTS, scopes: [] }] : [];
  return {
    ...entry,
    type: 'freeze',
    scopes,
    losses: [...scopes.filter(({ principal }) => !placed.has(principal)), ...lists],
    surviving: [...rowsIn(SURVIVING.exec(words)), ...unknown],
  };
}
