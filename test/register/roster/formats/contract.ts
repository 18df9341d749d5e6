/** What every roster format must do, judged by who may do what. A format's test gives it rosters and an oracle. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fails } from '../../../../register/check/severity.js';
import { judgeChange } from '../../../../register/gate/gate.js';
import { owedTo } from '../../../../register/plans/owed.js';
import { findPage } from '../../../../register/register.js';
import { page, pathOf } from '../../../support/sample.js';
import { registerOf, type Texts } from '../../in-memory.js';

export interface Sample {
  files: Texts;
  /** One entry of the `roster` setting. */
  roster: object;
  /** The clients that the lapsing page lists. */
  principals: string[];
}

/** Every holder's permissions, read without the product's code. Whatever else must not change is a holder too. */
export type Access = (texts: Texts, sample: Sample) => Record<string, string[]>;

const SEED = Number(process.env.SEED ?? 30);
const TODAY = '2027-04-05';

export function keepsTheContract(
  name: string,
  samples: fc.Arbitrary<Sample>,
  accessIn: Access,
  isWrite: (scope: string) => boolean,
) {
  const options = { seed: SEED, numRuns: Number(process.env.RUNS ?? 100) };
  const sorted = (access: ReturnType<Access>) =>
    Object.fromEntries(Object.entries(access).map(([who, scopes]) => [who, [...new Set(scopes)].sort()]));

  test(`${name}: a principal keeps exactly its reads, nobody else changes, a second freeze changes nothing, and a restore undoes it`, () => {
    let taken = 0;
    const property = fc.property(samples, (sample) => {
      const access = ({ texts }: { texts: Texts }) => sorted(accessIn(texts, sample));
      const principals = sample.principals.map((id) => `\`${id}\``).join(', ');
      const start = registerOf(
        { ...sample.files, [pathOf('dispatch')]: page({ principals }), [pathOf('billing')]: '' },
        { roster: [sample.roster] },
      );
      const had = access(start);
      const kept = Object.entries(had).map(([who, scopes]) => [
        who,
        scopes.filter((scope) => !(sample.principals.includes(who) && isWrite(scope))),
      ]);

      const { after: frozen, removed } = start.freeze();
      taken += removed.length;
      expect(access(frozen)).toEqual(Object.fromEntries(kept));
      expect(frozen.freeze().files.map(({ path }) => path)).toEqual([pathOf('dispatch')]);
      const restored = frozen.claim().after;
      expect(access(restored)).toEqual(had);
      expect(access(restored.freeze().after)).toEqual(access(frozen));
    });
    fc.assert(property, options);
    expect(taken).toBeGreaterThan(options.numRuns / 2);
  });

  passesTheGate(name, samples);
}

export function passesTheGate(name: string, samples: fc.Arbitrary<Sample>) {
  test(`${name}: every proposal and its revert pass the gate, and its roster edit alone does not`, () => {
    const steps = fc.array(
      fc.tuple(
        fc.constantFrom('freeze', 'freeze', 'claim', 'restore', 'review'),
        fc.constantFrom('dispatch', 'billing'),
      ),
      { minLength: 4, maxLength: 6 },
    );
    const billingClients = fc.subarray(['billing', 'dispatch', 'dispatch-ui']);
    const rosterEdits = new Set<string>();
    const property = fc.property(samples, billingClients, steps, (sample, billing, later) => {
      const listing = (ids: string[]) => page({ principals: ids.map((id) => `\`${id}\``).join(', ') || 'none' });
      const reviewed = (text: string) => text.replace('\n\n## What', '\n* **Last reviewed:** 2025-01-01$&');
      let state = registerOf(
        {
          ...sample.files,
          [pathOf('dispatch')]: reviewed(listing(sample.principals)),
          [pathOf('billing')]: listing(billing),
        },
        { roster: [sample.roster] },
      );
      for (const [step, slug] of [['freeze', 'dispatch'] as const, ...later]) {
        const isOwed = owedTo(state.register, findPage(state.register, slug)).some(({ doubt }) => !doubt);
        if (step === 'restore' && !isOwed) continue;
        const before = state;
        const { after, files } = before[step](slug);
        const failing = (findings, isStrict: boolean) => findings.filter((finding) => fails(finding, isStrict));
        expect(failing(judgeChange(before, after, TODAY).findings, true)).toEqual([]);

        // By its content alone. Going back to an old review date is warned of, unless a commit says that it is a revert.
        expect(failing(judgeChange(after, before, TODAY).findings, step !== 'review')).toEqual([]);

        if (files.length > 1) {
          const alone = after.edited({ [pathOf(slug)]: before.texts[pathOf(slug)] ?? '' });
          expect(judgeChange(before, alone, TODAY).findings).toContainEqual(
            expect.objectContaining({ code: 'page-not-updated', severity: 'error', page: slug }),
          );
          rosterEdits.add(step);
        }
        state = after;
      }
    });
    fc.assert(property, { seed: SEED, numRuns: Number(process.env.RUNS ?? 20) });
    expect([...rosterEdits].sort()).toEqual(['claim', 'freeze', 'restore']);
  });
}
