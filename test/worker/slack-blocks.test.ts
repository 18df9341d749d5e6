import { expect, test } from 'vitest';
import { toBlocks } from '../../services/slack/blocks.js';
import { readButton } from '../../services/slack/buttons.js';
import { bulletinMessage, inParts } from '../../wording/bulletins.js';
import type { Button } from '../../wording/message.js';
import { questionMessages } from '../../wording/owner-messages.js';
import { blocksSchema } from '../support/slack-blocks.js';
import type { Json } from '../support/slack-server.js';

test('a released Claim button is still read, and only by its own register', () => {
  const action = { action_id: 'lapse_claim', block_id: 'x9Z', value: 'depot/yard%2Fgates' };
  expect(readButton(action, 'depot')).toEqual({ action: 'claim', subject: 'yard/gates' });
  expect(readButton(action, 'dep')).toBeUndefined();
});

test.each([5, 300])('rows fit in one message, and a click gives back a page of %i characters', (length) => {
  const about = {
    subject: `a?:/${'b'.repeat(length)}`,
    person: { email: 'mara@example.com' },
    replaces: { name: 'M. "L"?' },
  };
  const buttons: Button[] = [
    { action: 'mine', ...about },
    { action: 'handOver', ...about },
  ];
  const rows = Array.from({ length: 40 }, () => ({ line: ['a row'], buttons }));
  const blocks: Json[] = toBlocks({ headline: 'Rows', paragraphs: [[['Rows']]], rows, buttons }, 'depot').blocks;
  expect(blocksSchema.safeParse(blocks).error).toBeUndefined();
  expect(JSON.stringify(blocks).length).toBeLessThan(10_500);
  const shown = blocks.filter(({ text }) => text?.text === 'a row').length;
  expect(shown).toBeGreaterThan(5);
  expect(blocks.at(-2)?.text.text).toContain(`and ${40 - shown} more`);
  const { block_id, elements } = blocks[2];
  expect(elements.map(({ action_id, value }: Json) => readButton({ action_id, value, block_id }, 'depot'))).toEqual(
    buttons,
  );
});

test('a long review and a long question lose no page to the size limit', () => {
  const pages = Array.from({ length: 100 }, (_, n) => `warehouse-dispatch-${n}-east`);
  const lines = pages.map((page) => `${page}: ${'R&D <"x"> '.repeat(20)}`);
  const review = inParts({ headline: 'Review', sections: [{ heading: 'Pages', lines }] }).map(bulletinMessage);
  const person = { name: 'Mara Lindqvist', email: 'mara.lindqvist@example.com', github: 'mlindqvist' };
  const question = questionMessages(
    { person, pages, until: 0, isReminder: false, to: 'squad' },
    pages.map((page) => ({ page, url: `https://example.com/${'x'.repeat(100)}`, writes: pages })),
    { service: 'Depot' },
  );
  for (const messages of [review, question]) {
    const sent = messages.map((message) => JSON.stringify(toBlocks(message, 'depot')));
    expect(Math.max(...sent.map(({ length }) => length))).toBeLessThan(11_000);
    expect(pages.filter((page) => !sent.join().includes(`${page}>:`) && !sent.join().includes(`${page}: `))).toEqual(
      [],
    );
  }
});
