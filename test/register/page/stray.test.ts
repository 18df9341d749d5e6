import { expect, test } from 'vitest';
import { parseStray } from '../../../register/page/stray.js';

const isStray = (text: string) => Boolean(parseStray({ path: 'radar.mdx', bytes: Buffer.from(text) }, true));

test.for(['\n', '\r\n', '\r'])(
  'a file with no body is what is left of a page, and one with prose is not (%j)',
  (end) => {
    const head = ['---', 'title: Radar', '---', '', '# Radar', ''].join(end);
    expect([head, `${head}${end}How this folder is kept.${end}`].map(isStray)).toEqual([true, false]);
  },
);
