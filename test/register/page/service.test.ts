import { expect, test } from 'vitest';
import { readPage } from '../../../register/page/page.js';
import { asRunningText } from '../../../register/page/running-text.js';
import { serviceOf } from '../../../register/page/service.js';
import { page } from '../../support/sample.js';

const serviceIn = (...fields: string[]) =>
  serviceOf(
    new Map(
      fields.map((field, n) => [
        `${n}`,
        readPage('a.md', page().replace('* **Depot owner:** Depot squad', field)) ?? {},
      ]),
    ),
  );

test.each([
  ['* **Van Depot owner:** the squad, #depot-chat (pending)', { name: 'Van Depot', channel: '#depot-chat' }],
  ['- **R&amp;D Hub Owners**: Ines', { name: 'R&D Hub' }],
  ['* **Technical owner:** Ines\n* **Depot owner:** Depot squad', { name: 'Depot' }],
  ['* **Previous counterpart owner:** Ines', undefined],
  ['* **Service owner:** Ines', undefined],
  ['* **Owner:** Ines', undefined],
])('%j names the service %j', (field, service) => expect(serviceIn(field)).toEqual(service));

test("one page's slip does not rename the service", () => {
  expect(serviceIn('* **Dpeot owner:** x, #old', '* **Depot owner:** x', '* **Depot owner:** x, #depot')).toEqual({
    name: 'Depot',
    channel: '#depot',
  });
});

test('a section becomes plain running text', () => {
  const section =
    '{/* Fill this in. */}\n<Warning title="Careful">\n**Vans** [stall](../vans) without `vans:*`:\n\n* no routes\n* no keys\n</Warning>\n\n```sh\nsecret\n```';
  expect(asRunningText(section)).toBe('Vans stall without vans:*: no routes; no keys');
});
