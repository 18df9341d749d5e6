import { expect, test } from 'vitest';
import { z } from 'zod';
import { configSchema } from '../../config/schema.js';

// After a change to the settings: npx vitest run test/config/json-schema.test.ts --update
test('lapse.schema.json is in step with the settings', async () => {
  const schema = { title: 'lapse.yaml', ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../lapse.schema.json');
});
