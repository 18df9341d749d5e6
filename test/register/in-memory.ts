import { configSchema } from '../../config/schema.js';
import type { FileEdit } from '../../register/facts.js';
import { mayHoldPage, parseMarkdown, sortFiles } from '../../register/files.js';
import { parseOwner } from '../../register/page/owner.js';
import { setLastReviewed } from '../../register/page/reviewed.js';
import { planClaim, planRestore } from '../../register/plans/claim.js';
import { planFreeze } from '../../register/plans/freeze.js';
import { assembleRegister, findPage } from '../../register/register.js';
import { FILES, RULES, TOMAS } from '../support/sample.js';

export type Texts = Record<string, string>;
/** Null deletes a file. */
export type Edits = Record<string, string | null>;

/** The sample register with some files replaced. Each proposal returns its plan, and the register after it. */
export function registerOf(changes: Edits = {}, settings = {}) {
  const all = Object.entries({ ...FILES, ...changes });
  const texts = Object.fromEntries(all.filter(([, text]) => text !== null)) as Texts;
  const config = configSchema.parse({ repository: { path: '.' }, ...RULES, ...settings });
  const sources = Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
  const markdown = sources.filter(
    ({ path }) => mayHoldPage(path, config) && path.startsWith(config.register.directory),
  );
  const register = assembleRegister(
    {
      ...sortFiles(
        markdown.map((file) => parseMarkdown(file, config)),
        sources,
        config,
      ),
      markdownPaths: markdown.map(({ path }) => path),
    },
    config,
  );
  const edited = (edits: Edits) => registerOf({ ...changes, ...edits }, settings);
  const merged = <Plan extends { files: FileEdit[] }>(plan: Plan) => ({
    ...plan,
    after: edited(Object.fromEntries(plan.files.map(({ path, content }) => [path, content]))),
  });
  return {
    texts,
    config,
    register,
    settings: config,
    edited,
    restore: (slug = 'dispatch') =>
      merged(planRestore(register, slug, { date: '2027-04-01', until: Date.parse('2027-04-08'), reason: 'INC-1' })),
    review: (slug = 'dispatch') => merged({ files: [setLastReviewed(findPage(register, slug), '2027-04-03')] }),
    freeze: (slug = 'dispatch') => merged(planFreeze(register, slug, { date: '2027-03-31', since: '2027-03-01' })),
    claim: (slug = 'dispatch', owner = TOMAS) =>
      merged(
        planClaim(register, slug, {
          date: '2027-04-02',
          claimant: parseOwner(owner),
          departed: [{ email: 'mara@example.com' }],
        }),
      ),
  };
}
