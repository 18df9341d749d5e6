import { memoize } from '../collections.js';
import type { SourceFile } from '../source.js';
import { lineNumber } from '../splice.js';
import type { Obstacle } from './format.js';

const ENCRYPTED = 'the file is encrypted with SOPS, whose checksum any edit would break';
const SOPS_REMEDY = 'Move the scopes to a plain values file, or expect to edit this one by hand with sops.';

export function isCiphertext(value: unknown): boolean {
  return typeof value === 'string' && value.startsWith('ENC[');
}

/** The checksum covers plain values too, so no part of such a file can be edited. */
export const sopsObstacle = memoize(({ path, bytes }: SourceFile): Obstacle | undefined => {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const text = buffer.includes('ENC[') ? buffer.toString() : '';
  const checksum = text.search(/\bmac["']?\s*:\s*["']?ENC\[/);
  return checksum < 0
    ? undefined
    : { file: path, line: lineNumber(text, checksum), cause: ENCRYPTED, remedy: SOPS_REMEDY };
});
