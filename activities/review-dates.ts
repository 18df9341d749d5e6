/** The one pull request that sets Last reviewed. The ledger holds what it is to record, so that it can be planned again. */

import { isoDay } from '../config/dates.js';
import { TransientError } from '../config/errors.js';
import { DEFAULT_PREFIX } from '../lifecycle/branches.js';
import type { Fact } from '../lifecycle/facts.js';
import type { Ledger } from '../lifecycle/ledger.js';
import { confirmationsOn, type ReviewUpkeep } from '../lifecycle/reviews.js';
import type { Person } from '../register/facts.js';
import { lastReviewed, setLastReviewed } from '../register/page/reviewed.js';
import { describePerson } from '../register/person.js';
import { type Draft, type Ensured, ensurePullRequest, ensureWithdrawn } from '../services/pull-requests.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeReviewDates } from '../wording/review-outcome.js';
import type { WriteServices } from './services.js';

export interface ReviewDatesInput {
  branch: string;
  confirmed: { page: string; person: Person; at: number }[];
  opened?: ReviewDatesProposal;
}

/** `branch` is the one that was used: one that was open already, or the new one with the configured prefix. */
type ReviewDatesProposal = Ensured & { branch?: string };

/** Adds the confirmed pages to the open pull request, or opens one. Nothing, if no date would change. */
export async function proposeReviewDates(
  services: WriteServices,
  { branch: named, confirmed, opened }: ReviewDatesInput,
): Promise<ReviewDatesProposal | undefined> {
  const { ledger, snapshots, watcher } = services;
  const [held, snapshot] = await Promise.all([ledger.read(), snapshots.latest()]);
  const { branch, isShared } = await branchFor(services, held, named);
  const facts = confirmed.map(({ page: slug, person, at }): Fact<'reviewed'> => {
    const day = isoDay(at);
    return {
      type: 'reviewed',
      id: `${branch} ${slug} ${day}`,
      at: services.now(),
      branch,
      slug,
      day,
      who: describePerson(person),
    };
  });
  if (!draftOf(snapshot, branch, facts)) return opened;
  await ledger.record(facts);
  const draft = draftOf(snapshot, branch, confirmationsOn(await ledger.held(), branch));
  const known = opened?.branch === branch ? opened : isShared ? {} : undefined;
  const made = draft && (await ensurePullRequest(services, draft, known));
  // The next attempt passes it over.
  if (isShared && !made?.holdsDraft) throw new TransientError(`${branch} was settled or changed just now.`);
  await watcher.look().catch(() => {});
  return made && { ...made, branch };
}

/** The workflow knows no settings, and an earlier attempt may have had another prefix. */
async function branchFor({ config, proposals }: WriteServices, ledger: Ledger, named: string) {
  const name = named.slice(DEFAULT_PREFIX.length);
  const open = await proposals.listOpen();
  const own = open.find((branch) => branch.endsWith(name));
  for (const branch of own ? [] : open) {
    const isOurs = confirmationsOn(ledger, branch).length > 0 && (await proposals.tip(branch))?.plan;
    if (isOurs) return { branch, isShared: true };
  }
  return { branch: own ?? config.proposals.branchPrefix + name, isShared: false };
}

/** The review took place whoever the page names now, so a later change of owner drops no date. None moves back. */
function draftOf({ commit, register }: Snapshot, branch: string, facts: Fact<'reviewed'>[]): Draft | undefined {
  const newest = new Map(facts.toSorted((a, b) => a.day.localeCompare(b.day)).map((fact) => [fact.slug, fact]));
  const dates = [...newest.keys()].sort().flatMap((slug) => {
    const [page, fact] = [register.pages.get(slug), newest.get(slug)];
    const isDue = page && fact && page.problems.length === 0 && (lastReviewed(page) ?? '') < fact.day;
    return isDue ? [{ ...fact, file: setLastReviewed(page, fact.day) }] : [];
  });
  if (dates.length === 0) return undefined;
  return {
    ...describeReviewDates(dates),
    branch,
    commit,
    pages: dates.map(({ slug }) => slug),
    files: dates.map(({ file }) => file),
    days: dates.map(({ day }) => day),
    flags: [],
  };
}

/** Gives each a fresh commit if it conflicts, closes one that has nothing left to record, and nudges its reviewers. */
export async function followReviewDates(services: WriteServices, open: ReviewUpkeep[]): Promise<void> {
  const { ledger, snapshots, proposals } = services;
  for (const { branch, nudges } of open) {
    const [pullRequest, tip] = await Promise.all([proposals.find(branch), proposals.tip(branch)]);
    if (pullRequest?.status !== 'open') continue;
    const [held, snapshot] = await Promise.all([ledger.read(), snapshots.latest()]);
    const facts = confirmationsOn(held, branch);
    const draft = draftOf(snapshot, branch, facts);
    if (draft) await ensurePullRequest(services, draft, { number: pullRequest.number, plan: tip?.plan });
    else if (facts.length > 0 && tip?.plan) {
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
