import type { Config } from '../config/schema.js';
import { fails } from '../register/check/severity.js';
import { except } from '../register/collections.js';
import { deploymentsOf, rosterFilesOf } from '../register/deployments.js';
import { editedRosterFiles } from '../register/gate/change.js';
import { judgeChange, type Verdict } from '../register/gate/gate.js';
import { excuseRevert, type Reverted } from '../register/gate/reverts.js';
import { isRosterReadable, type Register } from '../register/register.js';
import { answerOf, mergeBaseWith, openCheckout } from '../services/git/checkout.js';
import { type PastRegister, registerAt } from '../services/git/register-at.js';
import { declaredReverts, editedSince, isUndone } from '../services/git/reverts.js';
import type { Git } from '../services/git/run.js';
import { readWorkingRegister } from './working-files.js';

/** Leaves out files that git ignores. A developer's own `values.local.yaml` is not part of their change. */
async function withoutIgnoredFiles(git: Git, register: Register, base: Register): Promise<Register> {
  const { neighbours = [] } = register.files;
  const arrived = except(
    neighbours.map(({ path }) => path),
    [...rosterFilesOf(base).keys()],
  );
  const listing =
    arrived.length > 0
      ? await answerOf(git, 'ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...arrived)
      : undefined;
  const ignored = listing?.split('\0') ?? [];
  if (ignored.length === 0) return register;
  return {
    ...register,
    files: { ...register.files, neighbours: neighbours.filter(({ path }) => !ignored.includes(path)) },
  };
}

/**
 * Suppose the change takes a file out of `roster.files` without editing it. Its clients have lost nothing, so the file
 * is left out of the base too. Otherwise they would all look removed.
 */
async function withoutUnlistedFiles(git: Git, commit: string, base: Register, head: Register): Promise<Register> {
  const unread = except(
    base.files.rosters.map(({ path }) => path),
    [...rosterFilesOf(head).keys()],
  );
  const unlisted = unread.length > 0 ? except(unread, await editedSince(git, commit, unread)) : [];
  const roster = base.rules.roster
    .map((each) => ({ ...each, files: except(each.files, unlisted) }))
    .filter(({ files }) => files.length > 0);
  if (unlisted.length === 0 || roster.length === 0) return base;
  const rosters = base.files.rosters.filter(({ path }) => !unlisted.includes(path));
  return { ...base, files: { ...base.files, rosters }, rules: { ...base.rules, roster } };
}

/** False for a file that is merely near the roster, such as `Chart.yaml`. A true revert may still raise its version. */
function holdsClients(register: Register, path: string): boolean {
  if (register.files.rosters.some((file) => file.path === path)) return true;
  return isRosterReadable(register) && deploymentsOf(register).deployments.some(({ source }) => source.path === path);
}

async function whatIsReverted(
  git: Git,
  commit: string,
  base: PastRegister,
  head: Register,
): Promise<Reverted | undefined> {
  const both = [base.register, head];
  const inRoster = editedRosterFiles(base.register, head).filter((path) => both.some((it) => holdsClients(it, path)));
  const places = both.flatMap(({ rules }) => [rules.register.directory || '.', rules.scopes.openapi ?? []].flat());
  const others = await editedSince(git, commit, [
    ...places,
    ...(base.settingsPath.startsWith('../') ? [] : [base.settingsPath]),
  ]);
  const named = inRoster.length + others.length > 0 && (await declaredReverts(git, commit, [...inRoster, ...others]));
  if (!named) return undefined;
  const areUndone = async (paths: string[]) => {
    for (const path of paths) if (!(await isUndone(git, commit, path, named))) return false;
    return true;
  };
  if (!(await areUndone(inRoster))) return undefined;
  return (await areUndone(others)) ? 'everything' : 'the roster';
}

/** Compares the working files with their merge base with `ref`. */
export async function checkAgainst(ref: string, config: Config, today: string): Promise<Verdict & { commit: string }> {
  const checkout = await openCheckout(config);
  const { git, root } = checkout;
  const commit = await mergeBaseWith(checkout, ref);
  const [past, working] = await Promise.all([registerAt(checkout, commit, config), readWorkingRegister(root, config)]);
  const register = await withoutIgnoredFiles(git, working, past.register);
  const base = { ...past, register: await withoutUnlistedFiles(git, commit, past.register, register) };
  const { findings, access } = judgeChange(base, { register, settings: config }, today);

  // History is read only when it could change the outcome.
  const reverted =
    findings.some((finding) => fails(finding, true)) && (await whatIsReverted(git, commit, base, register));
  return { commit, access, findings: reverted ? excuseRevert(findings, reverted) : findings };
}
