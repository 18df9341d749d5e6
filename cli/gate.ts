import type { Config } from '../config/schema.js';
import { fails } from '../register/check/severity.js';
import { except } from '../register/collections.js';
import { editedOtherFiles, editedRosterFiles } from '../register/gate/change.js';
import { judgeChange, type Verdict } from '../register/gate/gate.js';
import { filesIn } from '../register/gate/holdings.js';
import { excuseRevert, type Reverted } from '../register/gate/reverts.js';
import type { Register } from '../register/register.js';
import { answerOf, mergeBaseWith, openCheckout } from '../services/git/checkout.js';
import { registerAt } from '../services/git/register-at.js';
import { saysRevert, undoesEarlierCommit } from '../services/git/reverts.js';
import type { Git } from '../services/git/run.js';
import { readWorkingRegister } from './working-files.js';

/** A developer's own `values.local.yaml` is no part of their change. */
async function withoutIgnoredFiles(git: Git, register: Register, base: Register): Promise<Register> {
  const { neighbours = [] } = register.files;
  const arrived = except(
    neighbours.map(({ path }) => path),
    [...filesIn(base)],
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

async function whatIsReverted(git: Git, commit: string, base: Register, head: Register): Promise<Reverted | undefined> {
  async function areUndone(paths: string[]): Promise<boolean> {
    for (const path of paths) if (!(await undoesEarlierCommit(git, commit, path))) return false;
    return true;
  }
  if (!(await saysRevert(git, commit))) return undefined;
  const [inRoster, others] = [editedRosterFiles(base, head), editedOtherFiles(base, head)];
  if (!(await areUndone(inRoster))) return undefined;
  return (await areUndone(others)) ? 'everything' : 'the roster';
}

/** Compares the working files with their merge base with `ref`. */
export async function checkAgainst(ref: string, config: Config, today: string): Promise<Verdict & { commit: string }> {
  const checkout = await openCheckout(config);
  const { git, root } = checkout;
  const commit = await mergeBaseWith(checkout, ref);
  const [base, working] = await Promise.all([registerAt(checkout, commit, config), readWorkingRegister(root, config)]);
  const register = await withoutIgnoredFiles(git, working, base.register);
  const lacksRosterFile = base.hadSettings && base.missing.length > 0;
  const { findings, access } = judgeChange({ ...base, lacksRosterFile }, { register, settings: config }, today);

  // History is read only when it could change the outcome.
  const reverted =
    findings.some((finding) => fails(finding, true)) && (await whatIsReverted(git, commit, base.register, register));
  return { commit, access, findings: reverted ? excuseRevert(findings, reverted) : findings };
}
