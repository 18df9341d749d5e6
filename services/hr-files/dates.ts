import { isoDay } from '../../config/dates.js';
import { DAY } from '../../config/duration.js';
import { LapseError } from '../../config/errors.js';
import type { PeopleOptions } from './types.js';

type DateOrder = NonNullable<PeopleOptions['dateOrder']>;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const LONGEST_DATE = 80;
const TIME = /(?:t|,? (?:at )?)\d{1,2}:\d\d.*$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
// 26-03-04 may begin with its year, so a two-digit year is not taken after dashes.
const YEAR_LAST = /^(\d{1,2})(?:[/.] ?|[- ](?=.*\d{4}$))(\d{1,2})[-/. ] ?(\d{4}|\d\d)$/;
const UNAMBIGUOUS = [
  /^(?<year>\d{4})[-/. ](?<month>\d{1,2}|[a-z]+)[-/. ](?<day>\d{1,2})$/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th)?[-/. ]*(?:of )?(?<month>[a-z]+)[-/., ]*(?<year>\d{4}|\d\d)$/,
  /^(?<month>[a-z]+)[-/. ]*(?<day>\d{1,2})(?:st|nd|rd|th)?[-/., ]+(?<year>\d{4}|\d\d)$/,
];
const SPREADSHEET_SERIAL = /^[3-6]\d{4}(?:[.,]\d+)?$/;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
/** What HR systems write for "no end": 0000-00-00, 1900-01-01, Oracle's 4712-12-31 and SAP's 9999-12-31. */
const NO_END = /\b(?:0000|0001|1899|1900|2999|4712|9999)\b|^(?:0{8}|99991231)$/;

/** The order that a file's own dates show, such as 25/12/2026, unless they disagree. */
export function dateOrderShownBy(texts: Iterable<string>): DateOrder | undefined {
  const shown = new Set<DateOrder>();
  for (const text of texts) {
    const { dayFirst, monthFirst } = readingsOf(dateIn(text));
    if (dayFirst && !monthFirst) shown.add('day-first');
    if (monthFirst && !dayFirst) shown.add('month-first');
  }
  return shown.size === 1 ? [...shown][0] : undefined;
}

/** The ISO day, or undefined for a placeholder such as 9999-12-31. Throws if the text is no date, or is ambiguous. */
export function readDay(text: string, order: DateOrder | undefined): string | undefined {
  const date = dateIn(text);
  if (NO_END.test(date)) return undefined;
  const { dayFirst, monthFirst } = readingsOf(date);
  if (!dayFirst && !monthFirst) {
    const day = unambiguousDay(date);
    if (day) return day;
    throw new LapseError('is not a date. Write it as 2026-03-25.');
  }
  if (order) {
    const day = order === 'day-first' ? dayFirst : monthFirst;
    if (day) return day;
    throw new LapseError(`is not a ${order} date. Mend it, or change peopleFiles.dateOrder.`);
  }
  if (!dayFirst || !monthFirst || dayFirst === monthFirst) return dayFirst ?? monthFirst;
  throw new LapseError(
    `could be ${dayFirst} or ${monthFirst}. Set peopleFiles.dateOrder to day-first or month-first in lapse.yaml.`,
  );
}

/** The ISO day, if it is after `day`. An ambiguous date such as 03/04/2026 is no error if both readings are earlier. */
export function dayIfAfter(day: string, text: string, order: DateOrder | undefined): string | undefined {
  const { dayFirst, monthFirst } = readingsOf(dateIn(text));
  if (dayFirst && monthFirst && dayFirst <= day && monthFirst <= day) return undefined;
  const read = readDay(text, order);
  return read && read > day ? read : undefined;
}

/** The day is taken as it is written: a time and its zone are dropped, not converted. */
function dateIn(text: string): string {
  return text.slice(0, LONGEST_DATE).toLowerCase().replace(WEEKDAY, '').replace(TIME, '');
}

function readingsOf(date: string): { dayFirst?: string; monthFirst?: string } {
  const [, first, second, year] = YEAR_LAST.exec(date) ?? [];
  return { dayFirst: dayOf(year, second, first), monthFirst: dayOf(year, first, second) };
}

function unambiguousDay(date: string): string | undefined {
  if (SPREADSHEET_SERIAL.test(date)) return isoDay(SPREADSHEET_EPOCH + Number.parseInt(date, 10) * DAY);
  const { year, month, day } = UNAMBIGUOUS.map((form) => form.exec(date)).find(Boolean)?.groups ?? {};
  return dayOf(year, month, day);
}

function dayOf(yearText?: string, monthText?: string, dayText?: string): string | undefined {
  if (!yearText || !monthText || !dayText) return undefined;
  const century = yearText.length > 2 ? 0 : Number(yearText) < 70 ? 2000 : 1900;
  const year = century + Number(yearText);
  const month = monthText.length < 3 ? Number(monthText) - 1 : MONTHS.findIndex((name) => name.startsWith(monthText));
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  const exists = date.getUTCMonth() === month && year > 1900 && year < 2200;
  return exists ? isoDay(date.getTime()) : undefined;
}
