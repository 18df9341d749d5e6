import { parseDuration } from '../config/duration.js';
import { UsageError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { currentUser } from '../config/user.js';
import { type AnswerResult, THE_SQUAD } from '../lifecycle/asking.js';
import type { BatchReport, OffboardingReport, ReviewReport } from '../lifecycle/reports.js';
import { parseOwner } from '../register/page/owner.js';
import { byUrgency, type LapseStatus, toStatus, withDrift } from '../wording/status-row.js';
import { type ActResult, perform } from './commands.js';
import type { Temporal } from './connection.js';
import { toDeployment } from './deployment.js';
import { cancelSince, type JobOptions, offboard, runReview } from './jobs.js';
import { lapsesOf } from './lapses.js';
import { type Leaver, toNotice, toPerson } from './notice.js';
import { answer, invite, reachablePerson } from './owners.js';
import { type RecoverOptions, recover, savedLapses } from './recover.js';
import { requireWorkersKey, watcherOf } from './watcher.js';

export interface Signature {
  /** Who acts, for the record. By default, the user who runs this process. */
  by?: string;
  /** Repeat it when you retry, and the command counts once. */
  id?: string;
}

export interface CancelResult extends ActResult {
  /** The same person's other pages, whose clocks go on. */
  otherPages: string[];
}

export interface CancelSinceReport extends BatchReport {
  /** Always 0, since a notice that is still queued is taken back too. */
  waitingNotices: number;
}

export interface LapseClient {
  /** `source` is how the squad learned, as words that follow "from". */
  offboard(leavers: Leaver | Leaver[], options?: Partial<JobOptions> & { source?: string }): Promise<OffboardingReport>;
  review(options?: Partial<JobOptions>): Promise<ReviewReport>;
  /** With `now`, a declined freeze or one under a reprieve is proposed again at once. */
  start(page: string, command: Signature & { reason: string; now?: boolean }): Promise<ActResult>;
  /** The claimant joins the owners who remain. `replace` takes the place of them all, and `insteadOf` of one. */
  claim(
    page: string,
    command: Signature & { owner: string; reason?: string; replace?: boolean; insteadOf?: string },
  ): Promise<ActResult>;
  /** Asks `person`, by email, or else the counterpart's channel, to take the page. */
  invite(page: string, command?: Signature & { person?: string }): Promise<AnswerResult>;
  /**
   * An owner's answer to the review: the page is still theirs, unless they hand it over or say that it is not.
   * `squad` is the squad's word that `person` is the owner or, without a person, its own review of the page.
   */
  confirm(
    page: string,
    command: Signature & { person?: string; squad?: boolean; handOverTo?: string; notMine?: boolean },
  ): Promise<AnswerResult>;
  /** `person` is an email, an @handle or a name. By default, the newest departure is taken back. */
  cancel(page: string, command: Signature & { reason: string; person?: string }): Promise<CancelResult>;
  /** Takes back every notice and hand start that was entered since an ISO day or instant. */
  cancelSince(time: string, command: { reason: string; by?: string; dryRun?: boolean }): Promise<CancelSinceReport>;
  /** Resumes the clocks that the repository holds and Temporal has lost. Reads the repository. */
  recover(options?: Partial<RecoverOptions>): Promise<BatchReport>;
  /** `duration` is spelt as in the settings: `7d`. */
  extend(page: string, command: Signature & { duration: string; reason: string }): Promise<ActResult>;
  /** The newest lapse of each page, open ones first, or of one page. Needs no worker. */
  status(page?: string): Promise<LapseStatus[]>;
  /** Reports that a commit is live in one of `deployment.environments`. */
  deployed(report: { environment: string; commit: string }): Promise<void>;
  close(): Promise<void>;
}

export function lapseClient(temporal: Temporal, config: Config, env: NodeJS.ProcessEnv = process.env): LapseClient {
  const lapses = lapsesOf(temporal);
  const signed = <Fields extends { by?: string }>(fields: Fields) => ({ ...fields, by: fields.by ?? currentUser() });
  const checked = () => requireWorkersKey(temporal).then(() => temporal);
  return {
    async offboard(leavers, { source = 'an offboarding notice', ...options } = {}) {
      const now = Date.now();
      return offboard(
        await checked(),
        [leavers].flat().map((leaver) => toNotice(leaver, source, now)),
        signed(options),
      );
    },
    review: async (options = {}) => runReview(await checked(), signed(options)),
    start: (page, command) => perform(temporal, page, { ...signed(command), type: 'start' }),
    claim(page, { insteadOf, replace, ...command }) {
      const replaced = insteadOf === undefined ? replace : (parseOwner(insteadOf).people[0] ?? { name: insteadOf });
      return perform(temporal, page, { ...signed(command), replace: replaced, type: 'claim' });
    },
    async invite(page, { person, id, ...command } = {}) {
      const nominee = person === undefined ? undefined : reachablePerson(person);
      return invite(await checked(), { page, by: signed(command).by, nominee }, id);
    },
    async confirm(page, { person, squad, handOverTo, notMine, id, ...command }) {
      if (person === undefined && (!squad || handOverTo || notMine))
        throw new UsageError("Say who answers with --person. For the squad's own review, give --squad alone.");
      const nominee = handOverTo === undefined ? undefined : reachablePerson(handOverTo);
      const who =
        person === undefined
          ? ({ person: THE_SQUAD, squad: 'reviews' } as const)
          : ({ person: reachablePerson(person), squad: squad ? 'vouches' : undefined } as const);
      const given = { page, by: signed(command).by, ...who, nominee };
      return answer(await checked(), { ...given, answer: nominee ? 'hand-over' : notMine ? 'not-mine' : 'mine' }, id);
    },
    async cancel(page, { person, ...command }) {
      const who = person === undefined ? undefined : toPerson(person);
      return {
        otherPages: [],
        ...(await perform(temporal, page, { ...signed(command), person: who, type: 'cancel' })),
      };
    },
    cancelSince: async (time, command) => ({
      ...(await cancelSince(await checked(), time, signed(command))),
      waitingNotices: 0,
    }),
    recover: async (options = {}) => recover(await checked(), await savedLapses(config, env), signed(options)),
    async extend(page, command) {
      const duration = parseDuration(command.duration);
      if (!duration)
        throw new UsageError(`"${command.duration}" is not a duration. Give one such as 7d (units: ms, s, m, h, d).`);
      return perform(temporal, page, { ...signed(command), type: 'extend', duration });
    },
    async status(page) {
      const newest = page === undefined ? undefined : await lapses.describe(page);
      const runs = newest?.state ? [newest] : await lapses.list();
      const watched = await watcherOf(temporal).status();
      return runs
        .filter((run) => page === undefined || run.page === page)
        .map((run) => withDrift(toStatus(run), watched))
        .sort(byUrgency);
    },
    deployed: async (report) => watcherOf(await checked()).deployed(toDeployment(report, config)),
    close: () => temporal.connection.close(),
  };
}
