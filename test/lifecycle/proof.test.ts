import { expect, test } from 'vitest';
import { beginnings, everySequence, randomStory } from './proof/search.js';

// Each step deeper takes about twenty times as long. `npm run test:proof`, which CI runs, goes to three.
const { DEPTH = 2, SEED = 30, RUNS = 20 } = process.env;

test.each(Object.entries(beginnings()))(
  `every sequence of ${DEPTH} events after %s keeps the rules`,
  { timeout: 3_600_000 },
  (_, story) => {
    expect(everySequence(story, Number(DEPTH))).toBeGreaterThan(10 ** Number(DEPTH));
  },
);

test(`${RUNS} random sequences of 30 events of all kinds keep the rules`, { timeout: 3_600_000 }, () => {
  const stories = Array.from({ length: Number(RUNS) }, (_, run) => randomStory(Number(SEED) * 10_000 + run, 30));
  const reached = new Set(stories.flatMap(({ product }) => product.ledger.all().map(({ type }) => type)));
  expect([...reached]).toEqual(
    expect.arrayContaining(['frozen', 'owned', 'lifted', 'reverted', 'resumed', 'dropped', 'undo']),
  );
});
