import { isoDay } from '../../config/dates.js';
import type { Finding } from '../facts.js';
import { fieldsOf, layoutOf } from '../page/layout.js';
import type { Page } from '../page/page.js';
import { lastReviewed } from '../page/reviewed.js';
import { placeOf, warning } from './finding.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** The months, from 1, in which a cron expression fires. */
function monthsOf(cron: string): number[] {
  const fields = cron
    .toLowerCase()
    .replace(/^\S*tz=\S+\s+|\s*#.*/g, '')
    .split(/\s+/);
  // Temporal takes seconds in front only when there are seven fields.
  const field = /^@(?:yearly|annually)/.test(cron) ? '1' : (fields[fields.length === 7 ? 4 : 3] ?? '*');
  const parts = field.replace(/[a-z]+/g, (name) => String(MONTHS.indexOf(name.slice(0, 3)) + 1)).split(',');
  const holds = (part: string, month: number) => {
    const [range = '', step] = part.replace(/[*?]/, '1-12').split('/');
    const [from = 1, to = step ? 12 : from] = range.split('-').map(Number);
    return month >= from && month <= to && (month - from) % Number(step ?? 1) === 0;
  };
  return MONTHS.map((_, index) => index + 1).filter((month) => parts.some((part) => holds(part, month)));
}

/** A review before this day is older than two reviews. Reviews count as monthly at most, and uneven ones by their longest gaps. */
export function staleBefore(cron: string, today: string): string {
  const months = monthsOf(cron);
  const later = [0, 12, 24].flatMap((offset) => months.map((month) => month + offset));
  const span = Math.max(2, ...months.map((month, index) => (later[index + 2] ?? month) - month));
  const day = new Date(today);
  return isoDay(day.setUTCMonth(day.getUTCMonth() - span));
}

export function checkReviewed(page: Page, limit: string): Finding[] {
  const day = lastReviewed(page);
  if (!day || day >= limit) return [];
  const layout = layoutOf(page.text);
  const line = layout.text.slice(0, fieldsOf(layout, 'reviewed')[0]?.start).split('\n').length;
  const message = `The page was last reviewed before ${limit}, which is more than two reviews ago.`;
  const remedy = 'Review it and set Last reviewed, or set review.ask so that its owner is asked. This starts no clock.';
  return [warning('stale-review', { ...placeOf(page, 'owner'), line }, message, remedy)];
}
