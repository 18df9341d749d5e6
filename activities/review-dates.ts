/** The one pull request that sets Last reviewed. The ledger holds what it is to record, so that it can be planned again. */

import { posix } from 'node:path';
import { isoDay } from '../config/dates.js';
import { DAY } from '../config/duration.js';
import { TransientError } from '../config/errors.js';
import { hasNotice } from '../lifecycle/answers.js';
import type { Ask } from '../lifecycle/asking.js';
import { reviewBranch } from '../lifecycle/branches.js';
import type { Fact } from '../lifecycle/facts.js';
import type { Ledger } from '../lifecycle/ledger.js';
import {
  confirmationsOn,
  confirmedPage,
  markFor,
  type ReviewDatesProposal,
  type ReviewEnding,
  type ReviewUpkeep,
} from '../lifecycle/reviews.js';
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { isPageFile, type Page } from '../register/page/page.js';
import { lastReviewed, setLastReviewed } from '../register/page/reviewed.js';
import { describePerson } from '../register/person.js';
import { type Draft, ensurePullRequest, ensureWithdrawn } from '../services/pull-requests.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeReviewDates } from '../wording/review-outcome.js';
import type { WriteServices } from './services.js';
import { readWorld } from './world.js';

type Confirmation = { page: string; person: Person; at: number };

/** The review's last step. `awaited` are the owners who have not answered, and it also says which of them have left. */
export async function proposeReviewDates(
  services: WriteServices,
  { confirmed, awaited = [] }: { confirmed: Confirmation[]; awaited?: Pick<Ask, 'person' | 'pages'>[] },
): Promise<ReviewEnding> {
  const proposal = await proposeDates(services, confirmed);
  if (awaited.length === 0) return proposal;
  const world = await readWorld(services);
  const leavers = awaited.flatMap(({ person, pages }) =>
    pages.filter((page) => hasNotice(world, person, page)).map((page) => ({ page, person })),
  );
  return { ...proposal, leavers };
}

/** Adds the confirmed pages to the open pull request, or opens one. */
async function proposeDates(services: WriteServices, confirmed: Confirmation[]): Promise<ReviewDatesProposal> {
  const { ledger, snapshots, proposals, watcher, now } = services;
  const [held, snapshot] = await Promise.all([ledger.read(), snapshots.latest()]);
  const branch = await branchFor(services, held);
  const marks = new Map(held.ofType('answer').map(({ slug, mark }) => [slug, mark]));
  const facts = confirmed.map(({ page: slug, person, at }): Fact<'reviewed'> => {
    const [day, who, mark] = [isoDay(at), describePerson(person), marks.get(slug) ?? markFor(snapshot.register, slug)];
    return { type: 'reviewed', id: `${branch} ${slug} ${day}`, at: now(), branch, slug, mark, day, who };
  });
  const unreadable = unreadablePages(snapshot, facts);
  if (!draftOf(snapshot, branch, facts, now())) return { unreadable };
  await ledger.record(facts);

  const draft = draftOf(snapshot, branch, confirmationsOn(await ledger.held(), branch), now());
  if (!draft) return { unreadable };
  const { number, url, warning } = await ensurePullRequest(services, draft);
  // Somebody may have merged or closed it just now. Fail, so that the next attempt opens a new branch.
  if ((await proposals.find(branch, number))?.status !== 'open')
    throw new TransientError(`${branch} was settled just now.`);
  await watcher.look().catch(() => {});
  return { branch, url, warning, unreadable };
}

/**
 * The newest review branch, unless a person has merged it, closed it or committed to it. A new branch gets the next
 * number, so that two callers at once choose the same name.
 */
async function branchFor({ config, proposals, now }: WriteServices, ledger: Ledger): Promise<string> {
  const earlier = unique(ledger.ofType('reviewed').map(({ branch }) => branch));
  const last = earlier.at(-1);
  const [proposal, tip] = last ? await Promise.all([proposals.find(last), proposals.tip(last)]) : [];
  if (last && (proposal?.status ?? 'open') === 'open' && (!tip || tip.plan)) return last;
  return reviewBranch(isoDay(now()), earlier.length + 1, config.proposals.branchPrefix);
}

/**
 * Plans the change, or gives undefined if no date would move. A page keeps its confirmation even if its owner has
 * changed since.
 */
function draftOf(snapshot: Snapshot, branch: string, facts: Fact<'reviewed'>[], now: number): Draft | undefined {
  const { commit, register } = snapshot;
  const newest = new Map<Page, Fact<'reviewed'>>();
  for (const fact of facts.toSorted((a, b) => a.day.localeCompare(b.day))) {
    const page = confirmedPage(register, fact);
    if (page?.problems.length === 0) newest.set(page, fact);
  }
  // A date never moves back, unless the page shows one in the future, which must be a mistake.
  const isDue = (day: string, shown = '') => shown < day || shown > isoDay(now + DAY);
  const dates = [...newest]
    .filter(([page, { day }]) => isDue(day, lastReviewed(page)))
    .map(([page, { who, day }]) => ({ slug: page.slug, who, day, file: setLastReviewed(page, day) }))
    .sort((a, b) => a.slug.localeCompare(b.slug));
  if (dates.length === 0) return undefined;
  return {
    ...describeReviewDates(dates, unreadablePages(snapshot, facts)),
    branch,
    commit,
    pages: dates.map(({ slug }) => slug),
    files: dates.map(({ file }) => file),
    days: dates.map(({ day }) => day),
    flags: [],
  };
}

/**
 * The confirmed pages that are broken or emptied. They have not been deleted, so their confirmations wait until they
 * are mended.
 */
function unreadablePages({ register, entries }: Snapshot, facts: Fact<'reviewed'>[]): string[] {
  const files = new Set([...entries.keys()].filter(isPageFile).map((path) => posix.parse(path).name));
  return unique(facts.map(({ slug }) => slug)).filter(
    (slug) => files.has(slug) && register.pages.get(slug)?.problems.length !== 0,
  );
}

/**
 * Looks after the reviews' open pull requests. Each gets a fresh commit if it conflicts, is closed if it has nothing
 * left to record, and is nudged when that is due.
 */
export async function followReviewDates(services: WriteServices, open: ReviewUpkeep[]): Promise<void> {
  const { ledger, snapshots, proposals, now } = services;
  for (const { branch, nudges } of open) {
    const [pullRequest, tip] = await Promise.all([proposals.find(branch), proposals.tip(branch)]);
    if (pullRequest?.status !== 'open') continue;
    const [held, snapshot] = await Promise.all([ledger.read(), snapshots.latest()]);
    const facts = confirmationsOn(held, branch);
    const draft = draftOf(snapshot, branch, facts, now());
    if (draft) await ensurePullRequest(services, draft, { number: pullRequest.number, plan: tip?.plan });
    else if (facts.length > 0 && tip?.plan && unreadablePages(snapshot, facts).length === 0) {
      await ensureWithdrawn(proposals, { branch, why: 'no page needs its date any more' });
      continue;
    }
    if (nudges > 0)
      await proposals.comment(
        pullRequest,
        `nudge-${nudges}`,
        'This is still waiting for a person to merge or close it.',
      );
  }
}
