import { LapseError } from '../../config/errors.js';
import type { Person } from '../../register/facts.js';
import { firstNameFirst } from '../../register/person.js';
import type { AddressReader } from './addresses.js';
import { type Columns, type Field, isStartHeading } from './columns.js';
import { dateOrderShownBy, dayIfAfter, readDay } from './dates.js';
import type { Names } from './names.js';
import { withoutSharedAliases } from './same-person.js';
import type { StatusReader } from './status.js';
import type { Entry, PeopleFile, PeopleOptions, PersonRow, Table } from './types.js';
import { type Cell, cellEmails, filledCells, quoted, readLogin, tidy } from './values.js';

const FOOTER = /^(?:#|(?:grand |sub)?total\b)/i;

type Rows = Pick<PeopleFile, 'rows' | 'problems' | 'unreadable'>;

interface Reading {
  namesOf(cells: Entry['cells']): Names;
  addressesOf: AddressReader;
  statusOf: StatusReader;
  order: PeopleOptions['dateOrder'];
  today: string;
}

/** Reads each entry by itself, so that a bad one is reported and the rest go on. */
export function readRows({ headings, entries }: Table, columns: Columns, reading: Reading): Rows {
  const starts = headings.filter(isStartHeading);
  const dateHeadings = [...(columns.lastDay ?? []), ...(columns.learned ?? []), ...starts];
  const dates = entries.flatMap(({ cells }) => dateHeadings.map((heading) => tidy(cells.get(heading)) ?? ''));
  const order = reading.order ?? dateOrderShownBy(new Set(dates));
  const file: Rows = { rows: [], problems: [], unreadable: [] };

  for (const entry of entries) {
    const { line, broken } = entry;
    if (broken) {
      file.problems.push({ line, message: broken.reason });
      for (const email of cellEmails(broken.text)) file.unreadable.push({ line, person: { email } });
      continue;
    }
    if (isFooter(entry)) continue;
    const { row, faults } = readRow(entry, columns, starts, { ...reading, order });
    if (faults.length === 0) {
      file.rows.push(row);
      continue;
    }
    file.problems.push({ line, message: faults.join(' ') });
    if (isSomebody(row.person)) file.unreadable.push({ line, person: row.person });
  }
  return { ...file, rows: withoutSharedAliases(file.rows) };
}

function readRow(
  { line, cells }: Entry,
  columns: Columns,
  starts: string[],
  { statusOf, namesOf, addressesOf, order, today }: Reading,
) {
  const { name, otherNames, mayBeSecondAccount } = namesOf(cells);
  const { fault, email, aliases, doubtful = [] } = addressesOf(cells, mayBeSecondAccount);
  const faults = fault ? [fault] : [];

  function attempt<Value>({ heading, text }: Cell, reader: (text: string) => Value): Value | undefined {
    try {
      return reader(text);
    } catch (error) {
      if (!(error instanceof LapseError)) throw error;
      faults.push(`${tidy(heading)} ${/\p{L}/u.test(text) ? '' : `${quoted(text)} `}${error.message}`);
      return undefined;
    }
  }

  /** The field's best cell that is filled in. */
  function read<Value>(field: Field, reader: (text: string) => Value): Value | undefined {
    const [best] = filledCells(cells, columns[field]);
    return best && attempt(best, reader);
  }

  const latest = (days: Cell[], reader: (text: string) => string | undefined) =>
    days
      .flatMap((cell) => attempt(cell, reader) ?? [])
      .sort()
      .at(-1);

  const mayAlsoBe = [...otherNames, ...doubtful];
  const person = withoutGaps({
    name,
    hasNamesake: mayBeSecondAccount,
    email,
    aliases,
    mayAlsoBe: mayAlsoBe.length > 0 ? mayAlsoBe : undefined,
    github: read('github', readLogin),
  });
  if (!isSomebody(person) && faults.length === 0) faults.push('The row has no email, GitHub login or name. Add one.');

  const lastDay = latest(filledCells(cells, columns.lastDay), (text) => unlessPlaceholder(readDay(text, order), today));
  const row: PersonRow = {
    line,
    person,
    ...statusOf(cells),
    ...withoutGaps({
      lastDay,
      learned: read('learned', (text) => readDay(text, order)),
      manager:
        read('managerEmail', (text) => cellEmails(text)[0]) ??
        read('manager', (text) => cellEmails(text)[0] ?? firstNameFirst(text)),
    }),
  };
  const mayHaveLeft = row.status ? row.status === 'departed' : lastDay;
  // A column such as `Eligible to start` may hold no date.
  const startDays = mayHaveLeft
    ? filledCells(cells, starts).filter(({ text }) => /\d{4}|\d[-/.].*[-/.]\d/.test(text))
    : [];
  const start = latest(startDays, (text) => dayIfAfter(lastDay ?? today, text, order));
  if (!start) return { row, faults };
  const doubt = lastDay ? `they started again on ${start}, after their last day` : `they start on ${start}`;
  return { row: { ...row, status: 'unknown', doubt } satisfies PersonRow, faults };
}

/** A last day more than two years ahead is taken for a placeholder, and ignored. */
function unlessPlaceholder(day: string | undefined, today: string): string | undefined {
  return day && day <= `${Number(today.slice(0, 4)) + 2}${today.slice(4)}` ? day : undefined;
}

function isFooter({ cells }: Entry): boolean {
  const texts = [...cells.values()];
  return texts.some((text) => FOOTER.test(text)) && texts.every((text) => FOOTER.test(text) || !/\p{L}/u.test(text));
}

function isSomebody({ name, email, github }: Person): boolean {
  return Boolean(name ?? email ?? github);
}

function withoutGaps<Values extends object>(values: Values): Partial<Values> {
  const filled: Partial<Values> = {};
  for (const key in values) if (values[key]) filled[key] = values[key];
  return filled;
}
