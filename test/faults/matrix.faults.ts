import { test } from 'vitest';
import { FAILURES, survives, WRITES } from './matrix.js';

const cases = Object.keys(WRITES).flatMap((write) =>
  FAILURES.map((failure) => [write as keyof typeof WRITES, failure] as const),
);

test.concurrent.for(cases)('%s: %s', ([write, failure], t) => survives(t, write, failure));
