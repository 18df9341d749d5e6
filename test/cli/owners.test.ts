import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { type Changes, launch, scratch } from '../support/processes.js';
import { FILES, page, pathOf, ROSTER, ROSTER_SECRET, RULES, roster } from '../support/sample.js';

const settings = (more = {}) => stringify({ repository: { path: '.' }, ...RULES, ...more });

test('owners suggests from history, without bots, sweeps, leavers or the authors of other clients', async (t) => {
  const silent = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  t.onTestFinished(() => void silent.close());
  const env = { TEMPORAL_ADDRESS: `127.0.0.1:${(silent.address() as AddressInfo).port}` };

  const { root, git, commit } = scratch(t);
  const by = (author: string, changes: Changes, message = 'Edit') => {
    commit(changes);
    git('commit', '--amend', '--quiet', '--author', author, '--message', message);
  };
  const frozen =
    '* 2026-05-01 v2: counterpart ownership lapsed, unclaimed since 2026-04-01; nothing to remove from the roster. Last owned by Mara J. Lindqvist.\n';
  const dispatch = (note: string) => ({
    [pathOf('dispatch')]: page({ owner: 'unassigned, Routing' }).replace('no routes', note) + frozen,
  });
  commit({
    ...FILES,
    ...dispatch('a'),
    'lapse.yaml': settings({ review: { people: 'people.csv' } }),
    'people.csv': 'Email,Status\ngone@example.com,Terminated\nines@example.com,Active\n',
    '.mailmap': "Ines O'Hara <o'hara@example.com> <ines@laptop.example>\n",
  });
  by('ines <ines@laptop.example>', { [ROSTER]: roster({ dispatch: '[vans:read, vans:write, a:read]' }) });
  by('Tomas Brandt <tomas@example.com>', { [ROSTER]: roster({ dispatch: '[vans:write]' }) });
  by("Ines O'Hara <12+ines@users.noreply.github.com>", dispatch('b'));
  by('Other Team <other@example.com>', { [ROSTER]: roster({ dispatch: '[vans:write]', billing: '[trips:read]' }) });
  by('renovate[bot] <r@example.com>', dispatch('c'));
  by('Gone Away <gone@example.com>', dispatch('d'));
  by('Mara J. Lindqvist <mara@example.com>', dispatch('e'));
  by('The Merger <merger@example.com>', dispatch('f'), 'Freeze\n\nLapse-Plan: abc');
  by('The Squad <squad@example.com>', { ...dispatch('g'), [pathOf('billing')]: `${FILES[pathOf('billing')]}\n` });

  const { stdout, stderr } = await launch(['owners', '--json'], root, env).done;
  expect(JSON.parse(stdout)).toMatchObject([
    {
      page: 'dispatch',
      owner: 'unassigned',
      writes: [{ principal: 'dispatch', scopes: ['vans:write'] }],
      suggestions: [
        {
          email: "o'hara@example.com",
          github: 'ines',
          why: expect.stringContaining('2 commits to the page and dispatch'),
        },
        { name: 'Tomas Brandt', email: 'tomas@example.com' },
      ],
      next: String.raw`lapse invite dispatch --person 'o'\''hara@example.com'`,
    },
    { page: 'billing', owner: 'person', matchable: true, suggestions: [], next: null },
  ]);
  expect(stderr).toContain('No worker answered');
  expect(stdout).not.toContain(ROSTER_SECRET);
  expect(git('status', '--porcelain')).toBe('');
});

test('without git history, owners prints the rest and says why it suggests nobody', async (t) => {
  const { lapse } = scratch(t, {
    ...FILES,
    'lapse.yaml': settings(),
    [pathOf('dispatch')]: page({ owner: 'Mara, Rou\u001b[2Jting' }),
    [pathOf('yard')]: page({ owner: '???', principals: 'none' }),
    [pathOf('gates')]: page({ principals: 'the gate client' }),
  });
  const { code, stdout, stderr } = await lapse('owners');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^yard .*cannot be read.*dispatch .*loosely.*vans:write.*--instead-of Mara.*billing .*4 pages: 2 /s,
  );
  expect(stdout).toMatch(
    /gates .*\n.*\n.*\n +Writes +unknown, since.*\n.*\n +Next +Correct .*gates.mdx:14. List its clients/,
  );
  expect(stdout).not.toContain('\u001b');
  expect(stderr).toContain('no suggestions, because the git history cannot be read');
});
