/** The watcher's look at the open proposals that no lapse follows: restores, and the review's dates. */

import { WORK_REQUESTS } from '../lifecycle/audience.js';
import { isRestoreOf, reviewDayOf } from '../lifecycle/branches.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { confirmationsOn, type ReviewUpkeep } from '../lifecycle/reviews.js';
import type { DriftNote } from '../lifecycle/status.js';
import type { ReadWorld } from '../lifecycle/world.js';
import type { LogEntry } from '../register/page/change-log.js';
import { type Page, parsePage } from '../register/page/page.js';
import { pageFileAt } from '../services/earlier-versions.js';
import type { Snapshot } from '../services/snapshots.js';
import { restoreOpened, reviewDatesRequest, waitingRestore, waitingReviewDates } from '../wording/watcher-messages.js';
import { senderOf } from './compose.js';
import type { ReadServices } from './services.js';

interface Unfollowed {
  waiting: DriftNote[];
  messages: SquadMessage[];
  /** Keys for the messages that have been posted about proposals that are still open, so that none is posted twice. */
  told: string[];
  upkeep: ReviewUpkeep[];
}

export async function lookAtUnfollowed(
  services: ReadServices,
  { ledger, register, snapshot, now }: ReadWorld & { snapshot: Snapshot },
  branches: string[],
  told: string[],
): Promise<Unfollowed> {
  const { config, proposals } = services;
  const found: Unfollowed = { waiting: [], messages: [], told: [], upkeep: [] };
  const workRequests =
    config.slack?.workRequests && config.slack.workRequests !== config.slack.channel ? WORK_REQUESTS : undefined;
  for (const branch of branches) {
    const proposal = await proposals.find(branch);
    if (proposal?.status !== 'open') continue;
    const link = proposal.url ?? branch;
    const day = reviewDayOf(branch);
    const page =
      !day && [...register.pages.values()].find(({ slug }) => isRestoreOf(slug, branch, config.proposals.branchPrefix));
    if (page) {
      found.waiting.push({ page: page.slug, text: waitingRestore(page.slug, link) });
      found.told.push(branch);
      if (told.includes(branch)) continue;
      const message = restoreOpened(
        senderOf(config, register).service,
        page.slug,
        link,
        await restoreOn(services, branch, page),
      );
      found.messages.push(message, ...(workRequests ? [{ ...message, to: workRequests }] : []));
    } else if (day) {
      const confirmations = confirmationsOn(ledger, branch);
      const openedAt = confirmations[0]?.at ?? Date.parse(day);
      const nudges = Math.max(Math.floor((now - openedAt) / config.clock.nudge), 0) || 0;
      found.waiting.push({ page: '', text: waitingReviewDates(link, openedAt || now) });
      found.upkeep.push({ branch, commit: snapshot.commit, confirmations: confirmations.length, nudges });
      found.told.push(`${branch} ${nudges}`);
      // Without a work-request channel, post only the nudges. The squad already has the link, in the review's outcome.
      if (!told.includes(`${branch} ${nudges}`) && (workRequests || nudges > 0))
        found.messages.push({
          ...reviewDatesRequest(senderOf(config, register).service, link, nudges),
          to: workRequests,
        });
    }
  }
  return found;
}

/** `lapse restore` needs no Temporal, so its reason is only in the change log on its branch. */
async function restoreOn(
  { files, proposals }: ReadServices,
  branch: string,
  { path }: Page,
): Promise<LogEntry | undefined> {
  const tip = await proposals.tip(branch);
  const file = tip && (await pageFileAt(files, tip.sha, path));
  return file && parsePage(file)?.log.findLast(({ type }) => type === 'restore');
}
