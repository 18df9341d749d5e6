import { fileURLToPath } from 'node:url';

/** A file of this package, wherever it is installed, and whether this module runs from `dist` or from source. */
export function packageFile(path: string): string {
  const root = new URL(import.meta.url.endsWith('.ts') ? '../' : '../../', import.meta.url);
  return fileURLToPath(new URL(path, root));
}
