// Node spends most of a quick command's time opening the many small files of these libraries.
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';

const INLINED = [
  'commander',
  'croner',
  'diff',
  'entities/decode',
  'fastest-levenshtein',
  'js-yaml',
  'lru-cache',
  'picocolors',
  'yaml',
  'zod',
];

await build({
  input: { lapse: 'dist/cli/main.js' },
  platform: 'node',
  external: (id) => !id.startsWith('.') && !isAbsolute(id) && !INLINED.includes(id),
  // Two folders deep, like the modules that it is made of, so that `packageFile` finds the same root.
  output: { dir: 'dist/bin', cleanDir: true },
});
