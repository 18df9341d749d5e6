import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { isoMinute } from '../../config/dates.js';
import { MINUTE, SECOND } from '../../config/duration.js';
import { sentenceOf } from '../../config/errors.js';
import type { LapseRun } from '../../lifecycle/status.js';
import type { Register } from '../../register/register.js';
import type { Proposals, PullRequest } from '../../services/repository.js';
import { isLocalBrowser, presents } from '../http/access.js';
import type { Log } from '../log.js';
import type { Services } from '../services.js';
import { changes } from './changes.js';
import { failed, localOnly, noSuchPage, tokenNeeded, unavailable } from './error-pages.js';
import { lapsePage } from './lapse-page.js';
import { layout, warning } from './layout.js';
import { overviewPage, registerFaults } from './overview-page.js';
import { standingOf } from './standing.js';
import { STYLE } from './style.js';
import { within } from './within.js';

/** How long a request waits for Temporal and the register, and for everything. */
const PATIENCE = { main: 3 * SECOND, all: 4 * SECOND };
const LONGEST_FILE_NAME = 255;

/** Read-only, and with no script. It answers every address that no other route has. */
export function statusPage(services: Services, log: Log): Hono {
  const { temporal, lapses, watcher, snapshots, files, env, now } = services;
  const { branchPrefix } = services.config.proposals;
  const token = env.LAPSE_STATUS_TOKEN;
  const mayRead = (c: Context) => (token ? presents(c, token) : isLocalBrowser(c));
  const guard: MiddlewareHandler = async (c, next) => (mayRead(c) ? next() : token ? tokenNeeded(c) : localOnly(c));
  const soon = <Result>(work: Promise<Result>) => within(Date.now() + PATIENCE.main, work);

  // The clocks matter most when the repository is failing, so they are shown without it.
  const readRegister = (): Promise<{ register?: Register; trouble?: string }> =>
    soon(snapshots.latest()).catch((error: unknown) => ({ trouble: sentenceOf(error) }));
  const aboutRegister = (trouble?: string) => trouble && `The register cannot be read. ${trouble}`;

  // A very long listing would never be in time, so one that came late serves the reload.
  let listed: { runs: LapseRun[]; at: number } | undefined;
  async function listRuns(): Promise<{ runs: LapseRun[]; stale?: string }> {
    try {
      return await soon(lapses.list().then((runs) => (listed = { runs, at: now() })));
    } catch (error) {
      if (!listed || now() - listed.at > 2 * MINUTE) throw error;
      return { ...listed, stale: `Temporal is slow to list the lapses, so these are from ${isoMinute(listed.at)}.` };
    }
  }

  const ask = <Result>(work: Promise<Result>) =>
    work.catch((error: unknown) => {
      throw new TemporalFailed(sentenceOf(error));
    });

  return new Hono()
    .get('/style.css', (c) => c.body(STYLE, 200, { 'Content-Type': 'text/css' }))
    .get('/', guard, async (c) => {
      const [{ runs, stale }, watched, { register, trouble }, restores] = await Promise.all([
        ask(listRuns()),
        ask(soon(watcher.status())),
        readRegister(),
        soon(openRestores(services.proposals)).catch(() => []),
      ]);
      const overview = overviewPage(runs, { register, watched, restores, branchPrefix }, aboutRegister(trouble), now());
      return c.html(layout('Register', temporal.register, [warning(stale), overview]));
    })
    .get('/lapses/:page', guard, async (c) => {
      const slug = c.req.param('page');
      if (slug.length > LONGEST_FILE_NAME) return noSuchPage(c, slug);
      const deadline = Date.now() + PATIENCE.all;
      const [run, watched, { register, trouble }, restores] = await Promise.all([
        ask(soon(lapses.describe(slug))),
        ask(soon(watcher.status())),
        readRegister(),
        soon(openRestores(services.proposals)).catch(() => []),
      ]);
      const standing = standingOf(slug, run, { register, watched, restores, branchPrefix });
      const { page, row, troubles } = standing;
      if (!page && !row && troubles.length === 0)
        return trouble ? unavailable(c, 'The register', trouble) : noSuchPage(c, slug, register);

      const warnings = [
        aboutRegister(trouble),
        ...(register ? registerFaults(register) : []),
        register && !page ? 'The register no longer has this page.' : undefined,
      ];
      const change = register && (await changes(services, register, standing, deadline));
      const view = lapsePage(standing, change, page && files.urlOf(page.path), now());
      return c.html(layout(slug, temporal.register, [...warnings.map(warning), view]));
    })
    .all('*', async (c) => {
      const name = c.req.path.split('/').findLast(Boolean) ?? '';
      const wantsHint = mayRead(c) && name !== 'favicon.ico';
      return noSuchPage(c, name, wantsHint ? (await readRegister()).register : undefined);
    })
    .onError((error, c) => {
      log.warn({ error, path: c.req.path }, 'Could not show the status page');
      return error instanceof TemporalFailed ? unavailable(c, 'Temporal', error.message) : failed(c);
    });
}

class TemporalFailed extends Error {}

async function openRestores(proposals: Proposals): Promise<PullRequest[]> {
  const branches = (await proposals.listOpen()).filter((branch) => branch.includes('-restore-'));
  return (await Promise.all(branches.map((branch) => proposals.find(branch)))).flatMap((found) => found ?? []);
}
