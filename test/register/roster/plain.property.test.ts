/** A plain client's edit is proved on its excerpt alone, and is never tried beforehand. Here the whole file is the judge. */
import fc from 'fast-check';
import yaml from 'js-yaml';
import { expect, test } from 'vitest';
import { obstaclesTo, removeScopes } from '../../../register/roster/edit.js';
import { readRosters } from '../../../register/roster/roster.js';
import { isPlain } from '../../../register/roster/yaml/plain.js';

test.for([
  'scopes: &shared [a:write]',
  'scopes: *shared',
  '- *client',
  '<<: *client',
  '<<:',
  'scopes: !!seq',
  'scopes: |',
  '- two words: >-',
  'scopes: [a:read,',
  'scopes: [*a]',
  'name: "not closed',
  'name: {a: b}',
  '? scopes',
  'a:write',
  '  -\n# empty\n- a:write',
  'a: b\rc: *d',
  'a:\t*b',
])('%j is not plain', (line) => expect(isPlain(`id: dispatch\n${line}\n`)).toBe(false));

const STYLES = [
  ['scopes:', '  - a:read', '  - a:write'],
  ['scopes: # - a:write', '- "a:write" # x', '', '# - a:write', '-   a:write'],
  ['scopes:', '    - a:write', '    # last'],
  ['scopes:', '  - a:read', '    - a:write', '  - a:write'],
  ['scopes:', '  -', '    a:write'],
  ["scopes: [ 'a:write',a:read, a:write ] # [x]"],
  ['scopes: [a:write]'],
  ['scopes: [a:write]', 'scopes: [a:read, a:write]'],
  ['scopes: a:read a:write'],
  ['scopes: a:write null'],
  ['scopes: |+', '  a:read', '  a:write', ''],
  ['scopes: &shared [a:read, a:write]'],
  ['scopes: *shared'],
  ['<<: *defaults'],
];
const EXTRAS = [
  [],
  ['name: a & b *c # d: e'],
  ['note: |', '  scopes: [a:write]'],
  ['url: "x#y"', '', '   # c'],
  ['a:'],
];
const rosters = fc.record({
  clients: fc.array(
    fc.record({
      lines: fc.tuple(fc.constantFrom(...EXTRAS), fc.constantFrom(...STYLES), fc.constantFrom(...EXTRAS)),
      idFirst: fc.boolean(),
      dash: fc.constantFrom('- ', '- ', '- ', '-   '),
    }),
    { minLength: 8, maxLength: 12 },
  ),
  asMap: fc.boolean(),
  head: fc.constantFrom('', '---\n', 'clients:\n  client-0: {scopes: [a:write]}\n'),
  tail: fc.constantFrom('', '\n', '\nother: *shared\n', '\n---\nother: [a:write]\n'),
  eol: fc.constantFrom('\n', '\r\n'),
});

test('an edit changes one client and nothing else in the whole file, and a trial foretells whether it is made', () => {
  let made = 0;
  const property = fc.property(rosters, ({ clients, asMap, head, tail, eol }) => {
    const blocks = clients.map(({ lines, idFirst, dash }, index) => {
      if (asMap) return [`  client-${index}:`, ...lines.flat()].join('\n    ');
      const body = idFirst ? [`id: client-${index}`, ...lines.flat()] : [...lines.flat(), `id: client-${index}`];
      return `  ${dash}${body.join(`\n  ${' '.repeat(dash.length)}`)}`;
    });
    const anchors = 'defaults: &defaults {scopes: &shared [a:write]}\n';
    const text = `${head}${anchors}clients:\n${blocks.join('\n')}${tail}`.replaceAll('\n', eol);
    const roster = readRosters(
      [{ path: 'values.yaml', bytes: Buffer.from(text) }],
      [{ format: 'clients', files: ['values.yaml'], clients: 'clients' }],
    );
    // Through JSON, so that an alias is a copy.
    const dataOf = (content: string) => JSON.parse(JSON.stringify(yaml.loadAll(content, null, { json: true })));

    for (const index of clients.keys()) {
      const removed = [{ principal: `client-${index}`, scopes: ['a:write'] }];
      const { files, failed } = removeScopes(roster, removed);
      expect(obstaclesTo(roster, removed)).toEqual(failed);
      for (const { content } of files) {
        made += 1;
        const [wanted, found] = [dataOf(text), dataOf(content)];
        const [was, now] = [wanted, found].map((data) => data[0].clients[asMap ? `client-${index}` : index]);
        const listed = (scopes) => (Array.isArray(scopes) ? scopes : (scopes.match(/\S+/g) ?? []));
        now.scopes = listed(now.scopes);
        was.scopes = listed(was.scopes).filter((scope) => scope !== 'a:write');
        expect(found).toEqual(wanted);
      }
    }
  });
  const numRuns = Number(process.env.RUNS ?? 100);
  fc.assert(property, { seed: Number(process.env.SEED ?? 30), numRuns });
  expect(made).toBeGreaterThan(numRuns);
});
