/** The repository's copy of the ledger: a file of JSON lines for each month, on a ref outside every branch. */

import { isoDay } from '../config/dates.js';
import { type Fact, factSchema } from '../lifecycle/facts.js';
import { Ledger } from '../lifecycle/ledger.js';
import { indexBy, memoize } from '../register/collections.js';
import { stopIfSuperseded } from './attempt.js';
import type { Files, LedgerStore, Refs, StoredLedger } from './repository.js';

/** Named by the register's folder, which is the same under `lapse dev` and in production. */
export function refOf(kind: string, directory: string): string {
  return `refs/lapse/${kind}/${directory.replace(/[^\w-]+/g, '-') || 'root'}`;
}

interface Month {
  path: string;
  text: string;
  facts: Fact[];
  /** The numbers of the lines that are no fact. They are kept, since a newer lapse may have written them. */
  damaged: number[];
}

export function ledgerStore(refs: Refs, files: Files, ref: string): LedgerStore {
  let last: { tip?: string; months: Map<string, Month>; stored: StoredLedger } = {
    months: new Map(),
    stored: { files: [], damaged: [] },
  };

  async function load(): Promise<typeof last> {
    const [before, tip] = [last, await refs.tip(ref)];
    if (tip === before.tip) return before;
    const entries = tip ? (await files.list(tip, '')).filter(({ path }) => path.endsWith('.jsonl')) : [];
    const blobs = await files.read(entries.filter(({ sha }) => !before.months.has(sha)));
    const months = new Map(
      entries.map(({ sha, path }) => [
        sha,
        before.months.get(sha) ?? parse(path, new TextDecoder().decode(blobs.get(sha))),
      ]),
    );
    const damaged = [...months.values()].flatMap(({ path, damaged }) =>
      damaged.map((line) => `${ref}:${path}:${line}`),
    );
    last = { tip, months, stored: { files: [...months.values()].map(({ facts }) => facts), damaged } };
    return last;
  }

  return {
    read: async () => (await load()).stored,
    async add(facts) {
      const { tip, months } = await load();
      const byPath = new Map([...months.values()].map((month) => [month.path, month]));
      const changed = [...indexBy(facts, ({ at }) => [`${isoDay(at).slice(0, 7)}.jsonl`])].flatMap(
        ([path, ofMonth]) => {
          const month = byPath.get(path);
          const lines = ofMonth
            .filter((fact) => !month || heldIn(month).lacks(fact))
            .map((fact) => `${JSON.stringify(fact)}\n`);
          const earlier = month?.text.replace(/[^\n]$/, '$&\n') ?? '';
          return lines.length > 0 ? [{ path, mode: '100644', content: earlier + lines.join('') }] : [];
        },
      );
      if (changed.length === 0) return;
      stopIfSuperseded();
      await refs.commit(ref, tip, 'Add to the ledger', changed);
    },
  };
}

const heldIn = memoize(({ facts }: Month) => new Ledger(facts));

function parse(path: string, text: string): Month {
  const lines = text.split('\n').map((line) => (line.trim() ? parseFacts(`[${line}]`) : undefined));
  const damaged = lines.flatMap((facts, index) => (facts?.length === 0 ? index + 1 : []));
  return { path, text, facts: lines.flatMap((facts) => facts ?? []), damaged };
}

/** The facts in a JSON list. Anything else in it is left out. */
export function parseFacts(json: string): Fact[] {
  try {
    return (JSON.parse(json) as unknown[]).flatMap((item) => factSchema.safeParse(item).data ?? []);
  } catch {
    return [];
  }
}
