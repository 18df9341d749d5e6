import { Hono } from 'hono';
import type { Api } from './github-git.js';
import type { Caller } from './github-org.js';

/** Applies to every branch. Of its rules, only `creation`, `non_fast_forward` and `deletion` are enforced. */
export interface Ruleset {
  name: string;
  target?: 'branch' | 'push';
  canBypass?: boolean;
  rules: { type: string; parameters?: object }[];
}

interface Dependencies {
  api: Api;
  rulesets: Ruleset[];
  /** The branches whose pull requests are in the merge queue. */
  mergeQueue: Set<string>;
  closeFrom(branch: string): Promise<void>;
}

interface UpdateRefsInput {
  repositoryId: string;
  refUpdates: { name: string; beforeOid?: string; afterOid: string; force?: boolean }[];
}

/** Rulesets, the merge queue, and GraphQL's conditional update of a ref. */
export function guardedRefs({ api, rulesets, mergeQueue, closeFrom }: Dependencies) {
  const forbids = (type: string) => rulesets.some((it) => !it.canBypass && it.rules.some((rule) => rule.type === type));
  const violation = (what: string) => `Repository rule violations found\n\nCannot ${what} this branch\n\n`;
  const described = () =>
    rulesets.map(({ canBypass, target = 'branch', ...ruleset }, index) => ({
      ...ruleset,
      id: index + 1,
      target,
      enforcement: 'active',
      current_user_can_bypass: canBypass ? 'always' : 'never',
    }));

  const routes = new Hono<Caller>()
    .get('/rules/branches/:branch{.+}', (c) =>
      c.json(
        described()
          .filter(({ target }) => target === 'branch')
          .flatMap(({ id, rules }) => rules.map((rule) => ({ ...rule, ruleset_id: id }))),
      ),
    )
    .get('/rulesets', (c) => c.json(described().map(({ rules, ...summary }) => summary)))
    .get('/rulesets/:id', (c) => c.json(described()[Number(c.req.param('id')) - 1]))
    .post('/git/refs', async (c, next) => {
      const isBranch = (await c.req.json()).ref.startsWith('refs/heads/');
      return isBranch && forbids('creation') ? c.json({ message: violation('create') }, 422) : next();
    });

  async function updateRefs({ repositoryId, refUpdates: [update] }: UpdateRefsInput) {
    const refused = (message: string) => ({ data: { updateRefs: null }, errors: [{ message }] });
    if (repositoryId !== (await api('GET', '')).node_id) return refused('Could not resolve to a node');
    const { name, beforeOid, afterOid, force } = update;
    const branch = name.replace('refs/heads/', '');
    const ref = encodeURIComponent(name.replace('refs/', ''));
    const path = `/git/refs/${ref}`;
    if (beforeOid && beforeOid !== (await api('GET', `/git/ref/${ref}`))?.object.sha)
      return refused('Something went wrong while executing your query.');
    if (mergeQueue.has(branch)) return refused('Branches that are queued for merging cannot be updated.');
    if (/^0+$/.test(afterOid)) {
      if (forbids('deletion')) return refused(violation('delete'));
      await closeFrom(branch);
      await api('DELETE', path);
    } else {
      if (branch !== name && forbids('non_fast_forward')) return refused(violation('force-push to'));
      await api('PATCH', path, { sha: afterOid, force });
    }
    return { data: { updateRefs: { clientMutationId: null } } };
  }

  return { routes, updateRefs };
}
