import { describe, expect, test } from 'vitest';
import { checkWithNotes } from '../../../register/check/check.js';
import { page, pathOf, TOMAS } from '../../support/sample.js';
import { type Edits, registerOf } from '../in-memory.js';
import { bumped, findingsOf, TODAY, verdict } from './judge.js';

const [INDEX, TEMPLATE, YARD] = [pathOf('index'), pathOf('template'), pathOf('yard')];
const yard = page({ kind: 'Custody', owner: `${TOMAS}, Yard`, principals: 'none' });

function notes(edits: Edits): string[] {
  const { register, config } = registerOf(edits);
  return checkWithNotes(register, config, TODAY).flatMap(({ severity, code, page, line }) =>
    severity === 'note' ? `${code} ${page ?? line}` : [],
  );
}

describe('the index', () => {
  const table = (a: string, b: string) =>
    `| Kind | Files |\n| - | - |\n| Actuation | [${a}](./${a}) |\n| Projection | [${b}](./${b}) |\n`;
  const FORMS: Record<string, (a: string, b: string) => string> = {
    'a row for each kind': table,
    'a row for each page': (a, b) =>
      `| Page | Kind |\n| - | - |\n| [${a}](${a}.mdx) | **Actuation** |\n| [${b}](${b}.mdx#top) | Projection |`,
    headings: (a, b) =>
      `## Actuation pages\n\n### Live\n\n- [A](/register/${a})\n\n## Projections\n\nLike [A](${a}).\n\n1. [B](../register/${b}/)`,
    'nested lists': (a, b) => `* **Actuation**\n  * [A](./${a})\n* Projection: [B](<./${b}> "title")`,
    'labels above lists': (a, b) =>
      `**Actuation**\n\n- [A][one]\n\nProjection:\n\n- [${b}]\n\n[one]: ./${a}\n[${b}]: ./${b}`,
    cards: (a, b) => `## Actuation\n\n<Card title="A" href="./${a}" />\n\n## Projection\n\n<Card\n  href='./${b}'\n/>`,
    'linked labels, and descriptions that mention other pages': (a, b) =>
      `| [Actuation](../terms#actuation) | [A](./${a}) | Dependency-Track, and more |\n| [Projection](../terms) | [B](./${b}) | Unlike [A](./${a}) |`,
    'wrapped items, CR and links elsewhere': (a, b) =>
      `## Actuation\n\n- Our first system,\n  [A](./${a})\n\n## Projection\n\n- [B](./${b}), [map](./map.drawio)\n\nWrite \`[x](./x)\`, as [they](https://example.com/register/y) do.`.replaceAll(
        '\n',
        '\r',
      ),
    'CRLF, a BOM, a comment and prose': (a, b) =>
      `\ufeff<!-- [old](./old)\n-->\n${table(a, b)}\nSee [the template](./template), [terms](../glossary#x) and [A](./${a}).`.replaceAll(
        '\n',
        '\r\n',
      ),
  };

  test.each(Object.entries(FORMS))('is read with %s', (_, form) => {
    expect(notes({ [INDEX]: form('dispatch', 'billing') })).toEqual([]);
    expect(notes({ [INDEX]: form('billing', 'dispatch') })).toEqual([
      'index-wrong-kind dispatch',
      'index-wrong-kind billing',
    ]);
    expect(notes({ [INDEX]: form('dispatch', 'gone') })).toEqual([
      'not-in-index billing',
      expect.stringContaining('dead-link'),
    ]);
  });

  test('may be a plain list, link to other documents, or only introduce the register', () => {
    expect(
      notes({ [INDEX]: '- [A](dispatch)\n- [B](billing)\n- [How](README.md)', 'docs/register/README.md': 'Hi' }),
    ).toEqual([]);
    expect(notes({ [INDEX]: '# The register\n\nSee the sidebar.' })).toEqual([]);
  });

  test('fails the change that makes it wrong, and no later one', () => {
    const before = registerOf({ [INDEX]: `${table('dispatch', 'billing')}| Custody | |\n` });
    const after = before.edited({ [YARD]: yard });
    expect(findingsOf(before, after)).toMatchObject([
      { severity: 'error', file: INDEX, line: 5, remedy: `Add \`[yard](./yard)\` under Custody, at ${INDEX}:5.` },
    ]);
    expect(verdict(after, after.edited({ [YARD]: bumped(yard) }))).toEqual([]);
    expect(verdict(before, before.edited({ [pathOf('dispatch')]: null, [pathOf('routing')]: page() }))).toEqual([
      'error index-dead-link',
      'error not-in-index routing',
    ]);
  });
});

describe('the template', () => {
  const template = page({ principals: 'its clients' })
    .replace('A counterpart', 'Its name')
    .replace('Vans get no routes.', 'Say what\nbreaks. {/* Be brief. */}')
    .replace('2026-02-16', 'YYYY-MM-DD');
  const before = registerOf({ [TEMPLATE]: template });
  const MISSING = ['error section-missing yard'];

  test.each([
    ['filled in', yard, []],
    [
      'with headings in another style',
      yard.replace('## What breaks', '### 1. what Breaks?').replace('Change log', 'Changelog'),
      [],
    ],
    ['without a heading', yard.replace('## What breaks', ''), MISSING],
    ['with a heading in a comment', yard.replace('## What breaks', '<!--\n## What breaks\n-->'), MISSING],
    ['with an empty section', yard.replace('Vans get no routes.', '<!-- to do -->'), MISSING],
    ["with the template's words", yard.replace('Vans get no routes.', 'Say what *breaks*.'), MISSING],
    ["with the template's log", yard.replace('2026-02-16', 'YYYY-MM-DD'), MISSING],
  ])('judges a new page %s', (_, text, expected) => {
    expect(verdict(before, before.edited({ [YARD]: text }))).toEqual(expected);
  });

  test('does not ask for a heading that is optional, or holds a placeholder', () => {
    expect(notes({ [TEMPLATE]: `${template}\n## Gaps (optional)\n\n## What <Name> reads\n` })).toEqual([]);
  });

  test('may stand in a code block', () => {
    const fenced = `# Template\n\n## How to use it\n\n\`\`\`md\n${template}\`\`\`\n`;
    expect(notes({ [TEMPLATE]: fenced, [YARD]: yard.replace('## What breaks', '') })).toEqual(['section-missing yard']);
  });

  test('knows a page that is renamed with its system by its own sentences', () => {
    const short = yard.replace('## What breaks', 'Damaged vans wait here until a repairer fetches them.');
    const indebted = before.edited({ [YARD]: short });
    const renamed = (text: string) => verdict(indebted, indebted.edited({ [YARD]: null, [pathOf('lot')]: text }));
    expect(
      renamed(short.replace('A counterpart', 'The lot').replace('no routes', 'no lot').replace(', Yard', ', Lot')),
    ).toEqual([]);
    expect(renamed(yard.replace('## What breaks', 'Another system.'))).toEqual(['error section-missing lot']);
  });

  test('does not fail a renamed page, or old pages when it gains a section', () => {
    const short = yard.replace('## What breaks', '');
    const indebted = before.edited({ [YARD]: short });
    expect(verdict(indebted, indebted.edited({ [YARD]: null, [pathOf('lot')]: short }))).toEqual([]);
    expect(verdict(before, before.edited({ [TEMPLATE]: `${template}\n## Gaps\n` }))).toEqual(
      ['note section-missing dispatch', 'note section-missing billing'].sort(),
    );
  });
});
