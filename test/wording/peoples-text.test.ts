import { compile } from '@mdx-js/mdx';
import { parse } from 'csv-parse/sync';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { pathOf } from '../support/sample.js';
import { hostedStage, SHORT } from '../support/stage.js';

const HOSTILE =
  '<!channel> <@U1> @acme/everyone closes #1 `tick` {brace} <script>alert(1)</script>\n# Heading [x](https://example.com) \u001b[2J \u202egnp.exe';

const OWN_FOLD = /^(?:<details>\n<summary>[A-Za-z ,]+<\/summary>|<\/details>)$/;

type Node = { type: string; value?: string; depth?: number; children?: Node[] };
const nodesOf = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(nodesOf)];

test('names and reasons stay text in Slack, pull requests, the page, HTML, CSV and the terminal', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.start('dispatch', { reason: HOSTILE, by: `=cmd() ${HOSTILE}` });
  await s.until('proposed');
  await s.client.claim('dispatch', {
    owner: 'Tomas {x} `y` <!channel> (tomas@example.com), {Team} <b>',
    reason: HOSTILE,
    by: HOSTILE,
  });
  const { branch } = await s.until('claiming');
  await s.hears('records the new owner');

  const slack = JSON.stringify(await s.slack.messages(s.slack.squad));
  expect(slack).toContain('&lt;!channel&gt;');
  expect(slack.replace(/<!date\^\d+\^\{date_short\}, \{time\}\|[\d :-]+UTC>/g, '')).not.toMatch(
    /<[!@]|<script|\\u001b/,
  );

  const pulls = await s.github.pulls();
  expect(pulls).toHaveLength(2);
  for (const { body } of pulls) {
    expect(body).toContain('alert(1)');
    const active = nodesOf(fromMarkdown(body)).filter(
      ({ type, value = '', depth }) =>
        (type === 'html' && !OWN_FOLD.test(value)) ||
        type === 'link' ||
        depth === 1 ||
        (type === 'text' && /(?<!\w)@\w|#\d/.test(value)),
    );
    expect(active).toEqual([]);
  }

  const compiled = String(await compile((await s.github.read(pathOf('dispatch'), branch)) ?? ''));
  expect(compiled).toContain('{Team} <b>');

  const html = await (await fetch(`${s.url}/lapses/dispatch`)).text();
  expect(html).toContain('&lt;script&gt;');
  expect(html).not.toMatch(/<script|<b>/);

  await s.listed((runs) => expect(runs[0]?.state).toBe('claiming'));
  const [audit, status] = await Promise.all([s.lapse('audit'), s.lapse('status', 'dispatch')]);
  const cells = parse(audit.stdout).flat();
  expect(cells).toContain(`'=cmd() ${HOSTILE.replace('\u001b', '\\u001b').replace('\u202e', '\\u202e')}`);
  expect(audit.stdout).not.toContain('\u001b');
  expect(cells.filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
  expect(status.stdout).toContain('alert(1)');
  expect(status.stdout).not.toMatch(/^# Heading/m);
  expect(status.stdout).not.toContain('\u001b');
  expect([slack, JSON.stringify(pulls), compiled, html, audit.stdout, status.stdout].join()).not.toContain('\u202e');
});
