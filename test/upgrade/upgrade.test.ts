import { test } from 'vitest';
import { survivesStopAfter } from './interrupted.js';

test('an upgrade that stops half way is finished by two workers at once, and loses and repeats nothing', (t) =>
  survivesStopAfter(t, 4));
