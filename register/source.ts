import { LapseError } from '../config/errors.js';

export interface SourceFile {
  path: string;
  bytes: Uint8Array;
}

export const MEGABYTE = 1024 * 1024;
export const PAGE_LIMIT = MEGABYTE;
export const ROSTER_LIMIT = 20 * MEGABYTE;

/** A fault at a known place in a file. It never quotes the file, which may hold secrets. */
export class FileError extends LapseError {
  constructor(
    readonly file: string,
    readonly line: number,
    readonly fault: string,
    readonly remedy: string,
  ) {
    super(`${file}:${line}: ${fault} ${remedy}`);
  }
}

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The file's text, with any BOM kept, so that writing it back gives the same bytes. */
export function textOf({ path, bytes }: SourceFile, limit: number): string {
  if (bytes.length > limit) {
    throw new FileError(path, 1, `The file is over the limit of ${limit / MEGABYTE} MB.`, 'Make it smaller.');
  }
  try {
    return utf8.decode(bytes);
  } catch {
    throw new FileError(path, 1, 'The file is not UTF-8.', 'Save it as UTF-8.');
  }
}

/** Undefined where the parse throws a FileError. */
export function unlessBroken<Parsed>(parse: () => Parsed): Parsed | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof FileError) return undefined;
    throw error;
  }
}
