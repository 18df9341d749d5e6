import { type Columns, lettersOf } from './columns.js';
import type { KnownExport } from './known-exports.js';
import type { Entry, PeopleOptions, PersonRow, Standing, Table } from './types.js';
import { filledCells, quoted } from './values.js';

export type StatusReader = (cells: Entry['cells']) => Pick<PersonRow, 'status' | 'doubt'>;

const ON_LEAVE = /\b(?:leave|furlough(?:ed)?|sabbatical|suspended)\b/i;

const isAmong = (words: string[] | undefined, text: string) =>
  words?.some((word) => (lettersOf(word) || word) === (lettersOf(text) || text));

/**
 * Knows only the plainest words. `Inactive - on leave` and `Pending termination` are unknown, since neither has left.
 */
function usualStanding(text: string, heading: string): Standing {
  // Yes and no are clear only under a heading such as `Active`. Under `Terminated` they would mean the opposite.
  const isFlag = /(?<!in)active(?:status)?$/.test(lettersOf(heading));
  if (/^active\b/i.test(text) || (isFlag && /^(?:yes|y|true|1)$/i.test(text))) return 'present';
  if (isFlag && /^(?:no|n|false|0)$/i.test(text)) return 'departed';
  return /^(?:terminated|inactive)(?:(?:in)?voluntary)?$/.test(lettersOf(text)) ? 'departed' : 'unknown';
}

function builtInStanding(text: string, heading: string, known: KnownExport | undefined): Standing {
  const own = known?.columns?.status ?? ['status', 'user.status'];
  if (!known || !isAmong(own, heading)) return usualStanding(text, heading);
  if (isAmong(known.present, text)) return 'present';
  if (isAmong(known.departed, text)) return 'departed';
  return isAmong(known.neither, text) ? 'unknown' : usualStanding(text, heading);
}

function standingOf(text: string, heading: string, known: KnownExport | undefined, options: PeopleOptions): Standing {
  const { departed, present } = options.statuses ?? {};
  const builtIn = builtInStanding(text, heading, known);
  if (isAmong(present, text)) return 'present';
  if (isAmong(departed, text)) {
    // The settings may list `true` as departed, for a column `Terminated`. In another file's `accountEnabled` it means
    // the opposite, so trust it against the usual meaning only in the column that the settings name.
    const isNamed = lettersOf(options.columns.status ?? '') === lettersOf(heading);
    return builtIn === 'present' && !isNamed ? 'unknown' : 'departed';
  }
  return (builtIn === 'present' ? present : departed) ? 'unknown' : builtIn;
}

/** Reads a row's status from the best of its status columns that is filled in. */
export function statusReader(
  { headings }: Table,
  columns: Columns,
  known: KnownExport | undefined,
  options: PeopleOptions,
): StatusReader {
  const signs = Object.entries(known?.outsiders ?? {}).flatMap(([key, pattern]) =>
    headings.filter((heading) => lettersOf(heading) === key).map((heading) => ({ heading, pattern })),
  );
  // An export has many rows and few statuses.
  const standings = new Map<string, Standing>();
  return (cells) => {
    if (!columns.status) return { status: undefined };
    const [best, ...others] = filledCells(cells, columns.status);
    if (!best) return { status: 'unknown', doubt: 'the status is empty' };
    const key = `${best.heading}\n${best.text}`;
    const status = standings.get(key) ?? standingOf(best.text, best.heading, known, options);
    standings.set(key, status);
    if (signs.some(({ heading, pattern }) => pattern.test(cells.get(heading) ?? ''))) {
      return {
        status: 'unknown',
        doubt: status === 'departed' ? "the closed account is a guest's or a bot's" : undefined,
      };
    }
    const contrary = others.find(
      ({ text, heading }) => ON_LEAVE.test(text) || usualStanding(text, heading) === 'present',
    );
    if (status === 'departed' && contrary)
      return { status: 'unknown', doubt: `${quoted(best.heading)} and ${quoted(contrary.heading)} disagree` };
    if (status !== 'unknown' || isAmong(known?.neither, best.text)) return { status };
    const doubt = `the value of ${quoted(best.heading)} is not known to mean departed or present (see peopleFiles.statuses)`;
    return { status, doubt };
  };
}
