import { isoDay } from '../config/dates.js';
import { DEFAULT_PREFIX } from '../lifecycle/branches.js';
import type { Person } from '../register/facts.js';
import { setLastReviewed } from '../register/page/reviewed.js';
import { describePerson, matchPerson } from '../register/person.js';
import { type Ensured, ensurePullRequest } from '../services/pull-requests.js';
import { describeReviewDates } from '../wording/owner-messages.js';
import type { WriteServices } from './services.js';

export interface ReviewDatesInput {
  branch: string;
  confirmed: { page: string; person: Person; at: number }[];
  opened?: ReviewDatesProposal;
}

/** `branch` is the one that was used, with the configured prefix. */
type ReviewDatesProposal = Ensured & { branch?: string };

/** One pull request for every page that still names an owner who confirmed. Nothing, if no date would change. */
export async function proposeReviewDates(
  services: WriteServices,
  { branch: named, confirmed, opened }: ReviewDatesInput,
): Promise<ReviewDatesProposal | undefined> {
  const { commit, register } = await services.snapshots.latest();
  const dates = [...new Map(confirmed.map((answer) => [answer.page, answer])).values()].flatMap(
    ({ page: slug, person, at }) => {
      const page = register.pages.get(slug);
      if (!page || page.problems.length > 0 || !page.owner.people.some((owner) => matchPerson(owner, person)))
        return [];
      const file = setLastReviewed(page, isoDay(at));
      return file.content === file.before ? [] : [{ page: slug, who: describePerson(person), day: isoDay(at), file }];
    },
  );
  if (dates.length === 0) return opened;
  const branch = opened ? (opened.branch ?? named) : await branchFor(services, named);
  const draft = {
    ...describeReviewDates(dates),
    branch,
    commit,
    pages: dates.map(({ page }) => page),
    files: dates.map(({ file }) => file),
    flags: [],
  };
  return { ...(await ensurePullRequest(services, draft, opened)), branch };
}

/** The workflow knows no settings, and an earlier attempt may have had another prefix. */
async function branchFor({ config, proposals }: WriteServices, named: string): Promise<string> {
  const name = named.slice(DEFAULT_PREFIX.length);
  return (await proposals.listOpen()).find((open) => open.endsWith(name)) ?? config.proposals.branchPrefix + name;
}
