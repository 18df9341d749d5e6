import { z } from 'zod';

const text = (limit: number) =>
  z.object({ type: z.enum(['mrkdwn', 'plain_text']), text: z.string().min(1).max(limit) });
const plainText = (limit: number) => text(limit).extend({ type: z.literal('plain_text') });

const button = z.object({
  type: z.literal('button'),
  text: plainText(75),
  action_id: z.string().max(255).optional(),
  value: z.string().min(1).max(2000).optional(),
  url: z.string().max(3000).optional(),
});

const block = z.discriminatedUnion('type', [
  z
    .object({
      type: z.literal('section'),
      text: text(3000).optional(),
      fields: z.array(text(2000)).min(1).max(10).optional(),
      accessory: button.optional(),
    })
    .refine((it) => it.text ?? it.fields),
  z.object({ type: z.literal('header'), text: plainText(150) }),
  z.object({ type: z.literal('context'), elements: z.array(text(3000)).min(1).max(10) }),
  z.object({ type: z.literal('actions'), elements: z.array(button).min(1).max(25) }),
  z.object({ type: z.enum(['divider', 'rich_text', 'markdown', 'image']) }),
]);

/** Slack's limits on a message's blocks. */
export const blocksSchema = z.array(block).max(50);
