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
  // Other commands import lazily some of what `plan` has loaded already.
  checks: { ineffectiveDynamicImport: false },
  output: {
    // Two folders deep, like the modules that it is made of, so that `packageFile` finds the same root.
    dir: 'dist/bin',
    cleanDir: true,
    // All that loads at the start goes in one file. main.js stays out: it awaits the command, so a lazy import of its file would hang.
    codeSplitting: { groups: [{ name: 'start', tags: ['$initial'], test: (id) => !/cli[\\/]main\.js$/.test(id) }] },
  },
});
