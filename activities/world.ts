/** Reads all that the rules look at. */

import { posix } from 'node:path';
import { MINUTE } from '../config/duration.js';
import { recordedAt } from '../lifecycle/identity.js';
import type { Ledger } from '../lifecycle/ledger.js';
import { withAnsweredFreezes } from '../lifecycle/reading.js';
import { type Subject, subjectOf } from '../lifecycle/subject.js';
import type { World } from '../lifecycle/world.js';
import { memoize } from '../register/collections.js';
import { isFileOf } from '../register/page/page.js';
import type { Register } from '../register/register.js';
import type { Snapshot } from '../services/snapshots.js';
import type { ReadServices } from './services.js';

/** Temporal's clock decides, since the timers run on it. This allows for the time that the step has waited and read. */
export function timeAfter(scheduledAt: number, { now }: Pick<ReadServices, 'now'>): number {
  return Math.round(Math.min(Math.max(now(), scheduledAt), scheduledAt + 5 * MINUTE));
}

export function worldOf(
  services: ReadServices,
  ledger: Ledger,
  snapshot: Snapshot | undefined,
  scheduledAt: number,
): World {
  const { config } = services;
  const paths =
    snapshot && pathsIn(snapshot).filter((path) => posix.dirname(path) === (config.register.directory || '.'));
  return withAnsweredFreezes({
    ledger,
    register: snapshot?.register,
    paths,
    settings: config,
    now: timeAfter(scheduledAt, services),
  });
}

/** Only the files that are no page matter here: one may be a page that was emptied. */
const pathsIn = memoize(({ entries, register }: Snapshot) => {
  const pages = new Set(register.files.pages.map(({ path }) => path));
  return [...entries.keys()].filter((path) => !pages.has(path));
});

export async function readWorld(
  services: ReadServices,
  scheduledAt = services.now(),
): Promise<World & { register: Register; snapshot: Snapshot }> {
  const [ledger, snapshot] = await Promise.all([services.ledger.read(), services.snapshots.latest()]);
  const world = worldOf(services, ledger, snapshot, scheduledAt);
  return { ...world, register: world.register ?? snapshot.register, snapshot };
}

/** Suppose the register's last page is gone. That is a deletion only if no file of its name stands anywhere else. */
export async function subjectIn(
  { files }: ReadServices,
  world: World,
  snapshot: Snapshot | undefined,
  slug: string,
): Promise<Subject> {
  const subject = subjectOf(world, slug);
  if (subject.obstacle?.is !== 'no-pages' || !snapshot || !recordedAt(world.ledger, slug)?.isAlone) return subject;
  const paths = await files.paths(snapshot.commit);
  const mayHaveMoved = paths?.some((path) => isFileOf(slug, path)) ?? true;
  return mayHaveMoved ? subject : { slug, key: subject.key, isGone: true };
}
