import { isEnding } from '../../lifecycle/states.js';
import { just, type Message } from '../../wording/message.js';
import type { Line } from '../../wording/prose.js';
import { squadOpening } from '../../wording/squad-messages.js';
import { byUrgency, toStatus, withDrift } from '../../wording/status-row.js';
import { summaryOf } from '../../wording/status-summary.js';
import { watcherWarnings, whyNoLapse } from '../../wording/watcher-warnings.js';
import type { Services } from '../services.js';

const MOST_LINES = 30;
const MOST_WARNINGS = 10;

/** `/lapse` lists the open lapses, and `/lapse PAGE` shows one. */
export async function statusMessage({ lapses, watcher, now }: Services, page: string): Promise<Message> {
  const watched = await watcher.status();
  if (page) {
    const run = await lapses.describe(page);
    if (!run?.state) return just(whyNoLapse(page, watched));
    const row = withDrift(toStatus(run), watched);
    if (row.drift) return just(`${page} is ${row.state}: ${summaryOf(row, now())}`);
    return squadOpening({ view: run.view, now: now(), usage: [], about: { url: run.view.url } });
  }
  const open = (await lapses.list())
    .map((run) => withDrift(toStatus(run), watched))
    .filter(({ state }) => !isEnding(state))
    .sort(byUrgency);
  const warnings = watcherWarnings(watched, open.slice(0, MOST_LINES));
  if (open.length + warnings.length === 0) return just('No lapse is open.');
  const lines = open
    .slice(0, MOST_LINES)
    .map((row): Line => ['• ', { code: row.page }, ` is ${row.state}: ${summaryOf(row, now())}`]);
  if (open.length > MOST_LINES) lines.push([`… and ${open.length - MOST_LINES} more`]);
  const notes = warnings.slice(0, MOST_WARNINGS).map((warning): Line => [warning]);
  if (warnings.length > MOST_WARNINGS) notes.push([`… and ${warnings.length - MOST_WARNINGS} more`]);
  return { headline: `Open lapses: ${open.length}`, paragraphs: [notes, lines].filter(({ length }) => length > 0) };
}
