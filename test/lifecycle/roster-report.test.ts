import { expect, test } from 'vitest';
import { registerOf } from '../register/in-memory.js';
import { FROZEN, LEAVER, page, pathOf, ROSTER, roster, YUNA } from '../support/sample.js';
import { simulation } from './simulation.js';

async function proposed() {
  const s = simulation();
  await s.notice(LEAVER);
  await s.wait(31);
  const told = async (type: string) => {
    await s.wait(2);
    return s.run().timeline.findLast((event) => event.type === type)?.text;
  };
  return { ...s, told };
}

test('a merge reports a scope that went besides, one that came, and a page that lost access', async () => {
  const s = await proposed();
  s.repository.merge();
  s.repository.commit({
    [ROSTER]: roster({ dispatch: '[vans:read, admin]', billing: '[trips:read]' }),
    [pathOf('radar')]: page({ owner: YUNA }),
  });
  const text = await s.told('frozen');
  expect(text).toContain('not proposed here: trips:write for billing');
  expect(text).toContain('gained admin for dispatch');
  expect(text).toMatch(/lost access too: radar, billing/);
});

test("what another page's freeze took is not reported", async () => {
  const s = await proposed();
  s.repository.merge();
  s.repository.commit(registerOf().freeze().after.freeze('billing').after.texts);
  expect(await s.told('frozen')).not.toContain('billing');
});

test.each([0, 3])('a roster change that landed %i days before the close is reported', async (days) => {
  const s = await proposed();
  s.repository.commit({ [ROSTER]: FROZEN });
  if (days) await s.wait(days);
  s.repository.close();
  const text = await s.told('declined');
  expect(text).toContain('lost vans:write for dispatch with no change-log entry');
  expect(text).not.toContain('unchanged');
});

test('a roster change that was undone before the close leaves access unchanged', async () => {
  const s = await proposed();
  s.repository.commit({ [ROSTER]: FROZEN });
  await s.wait(2);
  s.repository.commit({ [ROSTER]: roster() });
  s.repository.close();
  expect(await s.told('declined')).toContain('access is unchanged');
});

test('a cancel reports the part of the freeze that had landed', async () => {
  const s = await proposed();
  s.repository.commit({ [ROSTER]: FROZEN });
  await s.cancel();
  expect(await s.told('warning')).toContain('lost vans:write for dispatch');
});
