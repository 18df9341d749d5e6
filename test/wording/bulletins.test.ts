import { expect, test } from 'vitest';
import { inParts } from '../../wording/bulletins.js';

test('a long message is split, and loses no line', () => {
  const lines = Array.from({ length: 300 }, (_, index) => `page-${index}: ${'x'.repeat(90)}`);
  const parts = inParts({ headline: 'Review', sections: [{ heading: 'Unowned', lines, more: 4 }] });
  expect(parts.flatMap(({ sections }) => sections.flatMap((section) => section.lines))).toEqual(lines);
  expect(Math.max(...parts.map((part) => JSON.stringify(part).length))).toBeLessThan(8000);
  expect(parts.at(-1)).toMatchObject({ headline: 'Details, part 4 of 4', sections: [{ heading: 'Unowned', more: 4 }] });
});
