import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { LEAVER, page, pathOf, ROSTER, ROSTER_SECRET, TOMAS, YUNA } from '../support/sample.js';
import { localStage } from '../support/stage.js';
import { visitor } from './visitor.js';

const rosterOf = (clients: Record<string, string>) =>
  `oauth:\n  clients:\n${Object.entries(clients)
    .map(([id, scopes]) => `    - {id: ${id}, secret: ${ROSTER_SECRET}, scopes: ${scopes}}\n`)
    .join('')}`;

test('the map tells scopes apart without colour, puts unowned writers first, and narrows to a scope by keyboard', async (t) => {
  const files = {
    [ROSTER]: rosterOf({
      billing: '[trips:read, trips:write]',
      dispatch: '[vans:read, vans:write]',
      wallboard: '[vans:read]',
      shared: '[vans:write]',
      gates: "['vans:*']",
      templated: "'{{ .Values.scopes }}'",
      sensors: '[trips:write]',
    }),
    'chart/values-prod.yaml': rosterOf({ wallboard: '[vans:read, screens:write]' }),
    'chart/values-test.yaml': 'oauth: {clients: [{id: billing, scopes: [trips:delete]',
    [pathOf('gates')]: page({ owner: 'unassigned, Yard', principals: '`gates`, `shared`' }),
    [pathOf('wallboard')]: page({ owner: `${TOMAS}, Sites`, principals: '`wallboard`, `shared`' }),
    [pathOf('sensors')]: page({ kind: 'Observation', principals: '`sensors`' }),
  };
  const s = await localStage(t, { files, clock: { poll: '1s', minNotice: '0d' } });
  const v = await visitor(t, s.url);
  await s.client.offboard({ ...LEAVER, learned: new Date(Date.now() - 31 * DAY).toISOString() });
  s.git('merge', (await s.until('proposed')).branch);
  const rows = () => v.page.locator('.map tbody th').allInnerTexts();

  await v.sees('/', 'dispatch frozen');
  expect(await rows()).toEqual([
    ...['Can write, and no person answers for it (3)', 'templated', 'gates', 'sensors'],
    ...['Frozen (1)', 'dispatch'],
    ...['Can write, and has an owner (3)', 'shared', 'billing', 'wallboard'],
  ]);
  expect(await v.access('dispatch')).toEqual(['vans:write (frozen)', 'vans:read (read)']);
  expect(await v.access('wallboard')).toEqual(['screens:write (write)', 'vans:read (read)']);
  expect(await v.access('billing')).toContain('(unreadable) (unclassified)');
  expect(await v.access('templated')).toEqual(['(unreadable) (unclassified)']);
  expect(await v.text('.map')).toMatch(/sensors sensors exempt Nobody · was Mara Lindqvist/);
  expect(await v.text('.map')).toMatch(/shared gates unassigned wallboard owned Nobody · Yard Tomas Brandt/);
  expect(await v.text('.legend')).toBe('W writes F frozen ? unclassified, so it may write r reads');
  expect(await v.page.content()).not.toContain(ROSTER_SECRET);

  // Each mark stands under its own scope's heading.
  const centre = async (selector: string) => {
    const box = await v.page.locator(selector).boundingBox();
    return (box?.x ?? 0) + (box?.width ?? 0) / 2;
  };
  expect(
    Math.abs((await centre('.map td .mark.frozen')) - (await centre('.map thead th:has-text("vans:write")'))),
  ).toBeLessThan(2);
  await v.looksRight('map');

  await v.page.getByLabel('Scope', { exact: false }).first().focus();
  await v.page.keyboard.type('vans:w');
  await v.page.keyboard.press('Tab');
  await v.page.keyboard.press('Enter');
  await v.page.waitForURL('**/?scope=vans%3Awrite#access-map');
  expect((await rows()).filter((it) => !it.includes(' '))).toEqual([
    'templated',
    'gates',
    'dispatch',
    'shared',
    'billing',
  ]);
  expect(await v.text('.map')).toMatch(/dispatch .* F\s?vans:write/);
  expect(await v.text('.map')).not.toContain('vans:read');
  await v.sees('/?scope=vans:fly');
  expect((await rows()).filter((it) => !it.includes(' '))).toEqual(['templated', 'gates', 'billing']);

  // The worker learns of the merge from the page's change log, which is about to be emptied.
  await s.until('frozen');
  await s.client.offboard({ email: 'tomas@example.com', pages: ['wallboard'] });
  s.commit({
    [pathOf('dispatch')]: '',
    [pathOf('billing')]: page({ kind: 'Custody', owner: `${YUNA}, Billing`, principals: '`billing`' }),
  });
  await s.client.offboard({ email: 'yuna@example.com', pages: ['billing'] });
  await v.sees('/', 'billing exempt Nobody · was Yuna Park', 'dispatch dispatch frozen unreadable Not known');
  expect(await rows()).not.toContainEqual(expect.stringContaining('has an owner'));
});

test('at 240 pages every client has its row, and the headings stay in sight', async (t) => {
  const numbers = Array.from({ length: 240 }, (_, index) => index);
  const scopes = (n: number) =>
    `[vans:read, area${n % 80}:read, area${n % 60}:write${n % 7 === 0 ? ', vans:write' : ''}]`;
  const owner = (n: number) => (n % 50 === 49 ? 'unassigned, Yard' : `Owner Number${n} (owner${n}@example.com), Yard`);
  const files = {
    [ROSTER]: rosterOf({
      dispatch: '[vans:read]',
      billing: '[trips:read]',
      ...Object.fromEntries(numbers.map((n) => [`system-${n}-api`, scopes(n)])),
    }),
    ...Object.fromEntries(
      numbers
        .slice(2)
        .map((n) => [pathOf(`system-${n}`), page({ owner: owner(n), principals: `\`system-${n}-api\`` })]),
    ),
  };
  const s = await localStage(t, { files });
  const v = await visitor(t, s.url);
  await s.client.offboard({ email: 'owner200@example.com' });
  await v.sees('/', '240 pages', 'system-200 counting');
  const clients = await v.page.locator('.map th[scope=row]').allInnerTexts();
  expect([clients.length, ...clients.slice(0, 4)]).toEqual([
    242,
    'system-0-api',
    'system-1-api',
    'system-200-api',
    'system-149-api',
  ]);
  // There are more scopes than columns, and none is left out.
  expect(await v.access('system-79-api')).toEqual(
    expect.arrayContaining(['area19:write (write)', 'area79:read (read)', 'vans:read (read)']),
  );

  const map = v.page.locator('.map');
  expect(await map.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await v.page.setViewportSize({ width: 700, height: 900 });
  await map.focus();
  for (const key of ['PageDown', 'PageDown', 'ArrowRight', 'ArrowRight']) await v.page.keyboard.press(key);
  await expect.poll(() => map.evaluate((it) => Math.min(it.scrollTop, it.scrollLeft))).toBeGreaterThan(0);
  const [frame, corner] = [await map.boundingBox(), await map.locator('thead th').first().boundingBox()];
  expect([corner?.x, corner?.y]).toEqual([expect.closeTo(frame?.x ?? 0, 0), expect.closeTo(frame?.y ?? 0, 0)]);
  await v.looksRight('large');

  await v.page.setViewportSize({ width: 1120, height: 900 });
  await map.getByRole('link', { name: 'vans:write' }).press('Enter');
  await v.page.waitForURL('**/?scope=vans%3Awrite#access-map');
  expect(await v.page.locator('.map th[scope=row]').count()).toBe(35);
});
