/**
 * Where each page stands. The lifecycle's rules are run afresh for each request, without recording anything, so a merge
 * shows at once. This file only sorts their result into badges and warnings.
 */

import { shownView } from '../../activities/status.js';
import { trialTurns } from '../../activities/trial-turns.js';
import { SECOND } from '../../config/duration.js';
import { isRestoreOf } from '../../lifecycle/branches.js';
import { hasDeparted } from '../../lifecycle/departures.js';
import type { Fact } from '../../lifecycle/facts.js';
import { keyOf } from '../../lifecycle/identity.js';
import { openInvitations } from '../../lifecycle/invitations.js';
import { isBehind, recordedLapse } from '../../lifecycle/lost.js';
import { presentOwners } from '../../lifecycle/present-owners.js';
import { isActive, isOpen, type State } from '../../lifecycle/states.js';
import type { LapseRun } from '../../lifecycle/status.js';
import type { Turn } from '../../lifecycle/turn.js';
import type { LapseView } from '../../lifecycle/view.js';
import type { World } from '../../lifecycle/world.js';
import { checkStrays } from '../../register/check/principals.js';
import { withRules } from '../../register/check/severity.js';
import { indexBy, unique } from '../../register/collections.js';
import type { Finding, Person, PrincipalScopes } from '../../register/facts.js';
import { type Page, slugOf } from '../../register/page/page.js';
import type { PullRequest } from '../../services/repository.js';
import { markLeavers, type ShownLine } from '../../wording/review-status.js';
import { describeDoubt, describeDrift, describeObstacle } from '../../wording/sentences.js';
import { thoseGone } from '../../wording/standing.js';
import { describeLost } from '../../wording/watcher-warnings.js';
import type { Services } from '../services.js';
import type { Sources } from './read.js';

export interface Standing {
  slug: string;
  /** Its file, even if that is no longer read as a page. */
  path?: string;
  page?: Page;
  /**
   * `turn` and `view` are missing for a page that has never had a lapse, a claim or a notice, which is most of them.
   */
  turn?: Turn;
  view?: LapseView;
  /** The state of its lapse, unless that has ended or nothing runs it. */
  open?: State;
  /** What freezes took, and the roster still lacks. */
  out: PrincipalScopes[];
  /** The people whom the page names as owners, without those who have left. */
  owners: Person[];
  restore?: PullRequest;
  invitations: Fact<'invited'>[];
  answers: ShownLine[];
  /** The overview counts the page under its first badge. */
  badges: string[];
  /** What a person has to do something about. */
  troubles: string[];
}

/** The standing of every page and every lapse. With `only`, that of one page, or none if there is no such page. */
export async function standingsOf(services: Services, sources: Sources, only?: string): Promise<Standing[]> {
  const { world, snapshot, watched, review, restores } = sources;
  const { register, settings } = world;
  const tried = await trialTurns(services, world, snapshot, only === undefined ? undefined : [only]);
  const turns = new Map(tried.map((turn) => [turn.evidence.slug, turn]));
  const runs = new Map(sources.runs.map((run) => [run.page, run]));
  const notPages = withRules(register ? checkStrays(register) : [], services.config, () => false);
  const strays = indexBy(notPages, ({ file }) => [slugOf(file)]);
  const invitations = indexBy(openInvitations(world), ({ slug }) => [slug]);
  const answers = indexBy(review?.lines ?? [], ({ page }) => [page]);

  function standingOf(slug: string): Standing {
    const [page, turn, run] = [register?.pages.get(slug), turns.get(slug), runs.get(slug)];
    const view = turn && shownView(turn);
    const state = isOpen(view?.state) ? view?.state : undefined;
    const halt = state && run?.stopped ? 'stopped' : isLost(slug, run, sources) && 'lost';
    const out = view?.frozenScopes ?? [];
    const owners = page ? presentOwners(world, page, turn?.page) : [];

    const findings = page?.problems ?? strays.get(slug) ?? [];
    const obstacle = turn?.evidence.obstacle;
    const damage = obstacle && 'path' in obstacle ? obstacle : undefined;
    const faults = damage ? [describeObstacle(damage, '')] : findings.map(describeFinding);
    const badges = [out.length > 0 && 'frozen', faults.length > 0 && 'unreadable', halt || state].flatMap(
      (it) => it || [],
    );
    return {
      slug,
      path: page?.path ?? damage?.path ?? findings[0]?.file,
      page,
      turn,
      view,
      open: halt ? undefined : state,
      out,
      owners,
      restore: restores.find(({ branch }) => isRestoreOf(slug, branch, settings.proposals.branchPrefix)),
      invitations: invitations.get(slug) ?? [],
      answers: markLeavers(answers.get(slug) ?? [], () => goneFrom(world, { page, view })),
      badges: badges.length > 0 || !page ? badges : [withoutLapse(page, owners, view)],
      troubles: [
        ...faults,
        halt === 'lost' && describeLost([slug]),
        halt === 'stopped' && `Its workflow was ${run?.stopped}, so nothing happens. To resume it, run: lapse recover`,
        run?.blocked && !faults.includes(run.blocked.reason) && `Blocked: ${run.blocked.reason}`,
        ...(watched?.drift.map((it) => it.page === slug && !it.isOwn && `Drift: ${it.text}`) ?? []),
        ...troublesIn(view, run),
      ].flatMap((text) => text || []),
    };
  }

  const slugs =
    only === undefined ? unique([...(register?.pages.keys() ?? []), ...strays.keys(), ...turns.keys()]) : [only];
  return slugs.map(standingOf).filter(({ path, view, troubles }) => path || view?.state || troubles.length > 0);
}

/** The owners who have left a page. An exempt page has no lapse to say so, and therefore the notices are asked too. */
export function goneFrom(world: World, { page, view }: Pick<Standing, 'page' | 'view'> = {}): Person[] {
  return [
    ...(view ? thoseGone({ view, now: world.now }).map(({ person }) => person) : []),
    ...(page?.owner.people.filter((person) => hasDeparted(world, person, keyOf(world, page.slug))) ?? []),
  ];
}

/** Temporal's listing may lag behind a clock that has only just begun. */
const LISTING_LAG = 10 * SECOND;

function isLost(slug: string, run: LapseRun | undefined, { world: { ledger, now }, watched, stale }: Sources): boolean {
  if (run?.isRunning) return false;
  const recorded = stale ? undefined : recordedLapse(ledger, slug, now);
  const hasNoRun = recorded && isActive(recorded.state) && isBehind(recorded, run) && recorded.asOf + LISTING_LAG < now;
  return Boolean(hasNoRun || watched?.lost.includes(slug));
}

function withoutLapse({ eligible }: Page, owners: Person[], view?: LapseView): string {
  if (!eligible) return 'exempt';
  if (owners.length > 0) return 'owned';
  return view?.state === 'lapsed' ? 'lapsed' : 'unassigned';
}

function troublesIn(view?: LapseView, run?: LapseRun): (string | false | undefined)[] {
  const { drift = [], doubt, lateIn = [], lastChange } = view ?? {};
  const { undelivered = 0 } = run ?? {};
  const messages = undelivered === 1 ? '1 message is' : `${undelivered} messages are`;
  return [
    ...drift.map((it) => `Drift: ${describeDrift(it)}`),
    doubt && describeDoubt(doubt),
    undelivered > 0 && `${messages} not getting through. Warn the counterpart by hand if the deadline is near.`,
    lateIn.length > 0 && `The ${lastChange} is merged, and should have been deployed to ${lateIn.join(', ')} by now.`,
  ];
}

function describeFinding({ file, line, message, remedy }: Finding): string {
  return `${file}:${line}: ${message} ${remedy}`;
}

export function awaitsReview({ open }: Standing): boolean {
  return open === 'proposed' || open === 'claiming';
}
