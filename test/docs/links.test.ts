import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { packageFile } from '../../config/package.js';
import { scratch } from '../support/processes.js';

interface Node {
  type: string;
  url?: string;
  value?: string;
  children?: Node[];
}

const MANUAL = [
  'README.md',
  'CONTRIBUTING.md',
  'CHANGELOG.md',
  ...readdirSync(packageFile('docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];

const flatten = (node: Node): Node[] => [node, ...(node.children ?? []).flatMap(flatten)];
const parsed = new Map<string, Node[]>();

function nodesIn(file: string): Node[] {
  const nodes = parsed.get(file) ?? flatten(fromMarkdown(readFileSync(file, 'utf8')));
  parsed.set(file, nodes);
  return nodes;
}

/** As GitHub makes them: "Set `name`, first" is `set-name-first`, and a second such heading is `set-name-first-1`. */
function anchorsIn(file: string): string[] {
  const slugs = nodesIn(file)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      flatten(heading)
        .map(({ type, value = '' }) => (type === 'html' ? '' : value))
        .join('')
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((it) => it === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function deadLinksIn(file: string): string[] {
  return nodesIn(file)
    .flatMap(({ url }) => url ?? [])
    .filter((url) => !URL.canParse(url))
    .filter((url) => {
      const [path, anchor] = url.split('#').map(decodeURIComponent);
      const target = path ? join(dirname(file), path) : file;
      if (!existsSync(target)) return true;
      return anchor && target.endsWith('.md') ? !anchorsIn(target).includes(anchor) : false;
    });
}

test.for(MANUAL)('every relative link in %s leads somewhere', (page) => {
  expect(deadLinksIn(packageFile(page))).toEqual([]);
});

test('a missing file, image or heading is found, also in a table', (t) => {
  const { root } = scratch(t, {
    'a.md': [
      '# Top',
      '[1](#top) [2](b.md#set-name-first) [3](b.md#set-name-first-1) [4](https://example.com/c.md) `[5](c.md)`',
      '[6](#bottom) [7](b.md#top) ![8](c.png)',
      '| Page |\n| - |\n| [9](c.md) |',
    ].join('\n\n'),
    'b.md': '## Set `name`, first\n\n## Set `name`, first\n\n```sh\n# top\n```\n',
  });
  expect(deadLinksIn(join(root, 'a.md'))).toEqual(['#bottom', 'b.md#top', 'c.png', 'c.md']);
});
