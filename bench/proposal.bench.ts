import { expect, test } from 'vitest';
import { planFreeze } from '../register/plans/freeze.js';
import { registerOf } from '../test/register/in-memory.js';
import { manyPages, median, report } from './measure.js';

const DAYS = { date: '2027-03-31', since: '2027-03-01' };
const PROPOSALS = 100;

/** Each call gives the mean CPU milliseconds of a proposal, over pages from all parts of the register. */
function proposing(pages: number): () => number {
  const { register } = registerOf(manyPages(pages));
  const slugs = [...register.pages.keys()];
  const step = pages / PROPOSALS;
  let round = 0;
  return () => {
    const chosen = slugs.filter((_, index) => index % step === round % step);
    round += 1;
    const start = process.cpuUsage();
    const plans = chosen.map((slug) => planFreeze(register, slug, DAYS));
    const { user, system } = process.cpuUsage(start);
    expect(plans.map(({ files }) => files.length)).toEqual(Array(PROPOSALS).fill(2));
    return (user + system) / 1000 / PROPOSALS;
  };
}

test('one proposal as the register grows', () => {
  const [small, large] = [proposing(100), proposing(1000)];
  // The first rounds read the roster, and let V8 compile the code.
  const rounds = Array.from({ length: 26 }, () => ({ small: small(), large: large() })).slice(5);
  report('one proposal at 1,000 / 100 clients, CPU ms', median(rounds.map((it) => it.large)), {
    of: median(rounds.map((it) => it.small)),
    most: 1.5,
  });
});
