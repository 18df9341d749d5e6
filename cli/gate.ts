import type { Config } from '../config/schema.js';
import { fails } from '../register/check/severity.js';
import { judgeChange, type Verdict } from '../register/gate/gate.js';
import { excuseReverts, type Reverted } from '../register/gate/reverts.js';
import { mergeBaseWith, openCheckout, revertedSince } from '../services/git/checkout.js';
import { registerAt } from '../services/git/register-at.js';
import { readWorkingRegister } from './working-files.js';

/** Compares the working files with their merge base with `ref`. */
export async function checkAgainst(ref: string, config: Config, today: string): Promise<Verdict & { commit: string }> {
  const checkout = await openCheckout(config);
  const commit = await mergeBaseWith(checkout, ref);
  const at = (past: string) => registerAt(checkout, past, config);
  const [base, register] = await Promise.all([at(commit), readWorkingRegister(checkout.root, config)]);
  const { findings, access } = judgeChange(base, { register, settings: config }, today);

  // History is read only when it could change the outcome.
  const reverted: Reverted[] = [];
  if (findings.some((finding) => fails(finding, true))) {
    for (const { commit: undone, parent } of await revertedSince(checkout, commit)) {
      reverted.push({ commit: undone, before: await at(parent), after: await at(undone) });
    }
  }
  return { commit, access, findings: excuseReverts(findings, reverted, today) };
}
