import { CronPattern } from 'croner';
import { isoDay } from '../../config/dates.js';
import type { Finding } from '../facts.js';
import type { Page } from '../page/page.js';
import { placeOf, warning } from './finding.js';

/**
 * The months in which the review runs, with 0 for January. Croner is given only the month field, because it
 * reads the others differently from Temporal: a sixth field is the year to Temporal, and the seconds to croner.
 */
function monthsOf(cron: string): number[] {
  // Temporal allows a time zone in front, a comment behind, and seconds in front only if there are seven fields.
  const fields = cron.replace(/^\S*tz=\S+\s+|\s*#.*/gi, '').split(/\s+/);
  const field = /^@(?:yearly|annually)/.test(cron) ? 'jan' : (fields[fields.length === 7 ? 4 : 3] ?? '*');
  const shortNames = field.replace(/[a-z]+/gi, (name) => name.slice(0, 3));
  try {
    const { month } = new CronPattern(`0 0 1 ${shortNames} *`, undefined, { sloppyRanges: true });
    return month.flatMap((runs, index) => (runs ? [index] : []));
  } catch {
    // Temporal is the judge of a cron's form. It takes a step such as */13, which means once a year.
    return [0];
  }
}

/**
 * The day before which a Last reviewed date is more than two reviews old: six months ago, if reviews are quarterly.
 * It is at least two months ago. If reviews are unevenly spaced, the longest two gaps in a row count.
 */
export function staleBefore(cron: string, today: string): string {
  const months = monthsOf(cron);
  const later = [0, 12, 24].flatMap((offset) => months.map((month) => month + offset));
  const span = Math.max(2, ...months.map((month, index) => (later[index + 2] ?? month) - month));
  const day = new Date(today);
  return isoDay(day.setUTCMonth(day.getUTCMonth() - span));
}

export function checkReviewed(page: Page, limit: string): Finding[] {
  if (!page.reviewed || page.reviewed.day >= limit) return [];
  const { line } = page.reviewed;
  const message = `The page was last reviewed before ${limit}, which is more than two reviews ago.`;
  const remedy = 'Review it and set Last reviewed, or set review.ask so that its owner is asked. This starts no clock.';
  return [warning('stale-review', { ...placeOf(page, 'owner'), line }, message, remedy)];
}
