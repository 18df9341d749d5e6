import { isDeepStrictEqual } from 'node:util';
import { inParallel } from '../client/parallel.js';
import { endsOn, keepsFreeze, rolloutOf } from '../lifecycle/deployments.js';
import { type Deployment, only } from '../lifecycle/facts.js';
import type { DriftNote } from '../lifecycle/status.js';
import type { Turn } from '../lifecycle/turn.js';
import { isRosterReadable, type Register, unreadablePages } from '../register/register.js';
import { unreadableDeployment } from '../wording/watcher-messages.js';
import type { ReadServices } from './services.js';

/** Tells each page whose change has gone live, or is late. */
export async function followDeployments(
  { config, snapshots, lapses }: ReadServices,
  turns: Turn[],
  reported: Deployment[],
): Promise<DriftNote[]> {
  const { environments = [], within = 0 } = config.deployment ?? {};
  const changes = turns.flatMap(({ page, evidence }) => {
    const known = rolloutOf(page);
    return known?.isFollowed && evidence.reading ? [{ page, evidence, known }] : [];
  });
  if (environments.length === 0 || changes.length === 0) return [];

  const deployed = await inParallel(
    reported.filter(({ environment }) => environments.includes(environment)),
    async (report) => ({ report, register: (await snapshots.at(report.commit).catch(() => undefined))?.register }),
  );
  for (const { page, evidence, known } of changes) {
    const { change } = known;
    const slugs = only(page.facts, 'seen').map(({ slug }) => slug);
    const holds = (register: Register) => {
      const byRoster = keepsFreeze(register, known, evidence.reading?.frozenScopes ?? []);
      if (byRoster === 'no' || slugs.some((slug) => endsOn(register.pages.get(slug)?.log ?? [], known)))
        return byRoster;
      const isReadable = slugs.some((slug) => register.pages.get(slug)?.problems.length === 0);
      return !isReadable && unreadablePages(register).some(({ slug }) => slugs.includes(slug)) ? 'unsure' : 'no';
    };
    const live = environments.flatMap((name) => {
      const { report, register } = deployed.find((it) => it.report.environment === name) ?? {};
      // Keep the first deployment that held the change, since that is when it went live. If a commit cannot be read,
      // keep what was known.
      const first = known.live.find(({ environment }) => environment === name);
      return { yes: first ?? report, no: undefined, unsure: first }[register ? holds(register) : 'unsure'] ?? [];
    });
    const late =
      evidence.now > change.at + within
        ? environments.filter((name) => !live.some(({ environment }) => environment === name))
        : [];
    if (!isDeepStrictEqual([live, late], [known.live, known.late]))
      await lapses.send(evidence.slug, { type: 'deployed', by: 'lapse', change: change.id, live, late });
  }
  return deployed.flatMap(({ report, register }) =>
    register && isRosterReadable(register) ? [] : [{ page: '', text: unreadableDeployment(report) }],
  );
}
