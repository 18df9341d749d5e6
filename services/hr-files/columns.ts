import { knownExport } from './known-exports.js';
import type { PeopleOptions } from './types.js';

/** The usual headings of each field, best first. Only whole headings count, so `Manager Email` is never `Email`. */
const HEADINGS = {
  email: [
    'work email',
    'email work',
    'primary work email',
    'email primary work',
    'business email',
    'company email',
    'corporate email',
    'work contact work email',
    'primary email',
    'email',
    'mail',
    'emails',
    'emails value',
  ],
  /** These may hold an address, or a bare login. */
  signIn: ['user principal name', 'upn', 'sign in name', 'login', 'login name'],
  github: ['github', 'github username', 'github login', 'github handle', 'github user', 'github account'],
  name: ['full name', 'name', 'display name', 'legal name', 'employee', 'worker', 'person', 'user name'],
  firstName: ['first name', 'given name', 'forename', 'legal first name', 'name first', 'name given name'],
  lastName: ['last name', 'surname', 'family name', 'legal last name', 'name last', 'name family name'],
  status: ['status', 'employment status', 'hr status', 'position status', 'active status', 'active', 'is active'],
  lastDay: [
    'last day',
    'last working day',
    'last day of work',
    'last day worked',
    'last day of employment',
    'termination date',
    'date of termination',
    'term date',
    'terminated on',
    'terminated at',
    'leaving date',
    'date of leaving',
    'date left',
    'exit date',
    'departure date',
    'separation date',
    'employment end date',
    'end date',
  ],
  learned: ['learned', 'learned on', 'learned at', 'date learned', 'learnt'],
  managerEmail: ['manager email', 'manager work email', 'line manager email', 'supervisor email', 'reports to email'],
  manager: ['manager', 'manager name', 'line manager', 'supervisor', 'supervisor name', 'reports to'],
};

export type Field = keyof typeof HEADINGS;

/** The file's headings for each field that it has, best first. */
export type Columns = Partial<Record<Field, string[]>>;

const SPELLINGS = new Map(
  Object.entries(HEADINGS).flatMap(([field, headings]) =>
    headings.map((heading, rank) => [lettersOf(heading), { field: field as Field, rank }] as const),
  ),
);

const SAYS_WHOSE = /^(?:leaver|employee)/i;

export function lettersOf(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function spellingOf(heading: string) {
  const plain = heading.replace(/['’]s\b/gi, '');
  const key = (text: string) =>
    lettersOf(text)
      .replace(/^(?:employee|worker|staff|user|person(?!al)|profile|leaver)(?=.)/, '')
      .replace(/(?<=mail)address$/, '');
  // Only a date format in brackets is dropped. Another note, such as `(manager)`, may change whose column it is.
  return (
    SPELLINGS.get(lettersOf(plain)) ??
    SPELLINGS.get(key(plain)) ??
    SPELLINGS.get(key(plain.replace(/\([dmy\s./-]+\)/i, '')))
  );
}

/**
 * Finds each field's columns. A heading named in the settings wins. In a file that lacks it, a known export's headings
 * are used, or else the usual ones.
 */
export function findColumns(headings: string[], configured: PeopleOptions['columns']): Columns {
  const chosen = new Map(Object.entries(configured).map(([field, heading]) => [lettersOf(heading), field as Field]));
  const usual = headings
    .filter((heading) => !chosen.has(lettersOf(heading)))
    .flatMap((heading) => {
      const spelling = spellingOf(heading);
      return spelling ? [{ heading, ...spelling }] : [];
    })
    // Beside `Leaver name`, a form's `Name` is that of whoever filled it in.
    .sort((a, b) => a.rank - b.rank || Number(SAYS_WHOSE.test(b.heading)) - Number(SAYS_WHOSE.test(a.heading)));

  const columns: Columns = {};
  for (const { field, heading } of usual) columns[field] = [...(columns[field] ?? []), heading];
  for (const [field, own] of Object.entries(knownExport(headings)?.columns ?? {})) {
    const found = own.flatMap((wanted) => headings.filter((heading) => lettersOf(heading) === lettersOf(wanted)));
    if (found.length > 0)
      columns[field as Field] = [...new Set([...found, ...(field === 'email' ? (columns.email ?? []) : [])])];
  }
  for (const heading of headings) {
    const field = chosen.get(lettersOf(heading));
    if (field) columns[field] = [heading];
  }
  return columns;
}

const START = /hire|start|join|reinstat|commenc|firstday|^re(?:employ|engage|entry|turn)|^(?:entry|employment)date/;
const OTHER_START = /eligib|benefit|cobra|leave|notice|manager|^starttime/;

/**
 * Whether a column holds the day of a hire or a rehire. It matches parts of words, since such headings vary too much.
 */
export function isStartHeading(heading: string): boolean {
  return START.test(lettersOf(heading)) && !OTHER_START.test(lettersOf(heading));
}

export function unusedHeadings(headings: string[], columns: Columns): string[] {
  const used = Object.values(columns).flat();
  return headings.filter((heading) => !used.includes(heading));
}

export function namesPeople(columns: Columns): boolean {
  return Boolean(
    columns.email ?? columns.signIn ?? columns.github ?? columns.name ?? (columns.firstName && columns.lastName),
  );
}
