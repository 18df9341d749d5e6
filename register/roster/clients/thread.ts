/** The thread that background.ts starts. It answers once, and its memory goes with it. */
import { parentPort, workerData } from 'node:worker_threads';
import { deflateSync } from 'node:zlib';
import { LapseError } from '../../../config/errors.js';
import { FileError, type SourceFile } from '../../source.js';
import type { RosterSettings } from '../format.js';
import { readYamlFile } from '../yaml/file.js';
import type { Outline } from '../yaml/outline.js';
import { type Entry, readEntries } from './read.js';

export interface Question {
  sources: SourceFile[];
  settings: RosterSettings;
}

/** Each batch is a list of entries as compressed JSON, so that the main thread can take them in a few at a time. */
export type Answer =
  | { outlines: Outline[]; batches: Uint8Array[] }
  | { fileError: ConstructorParameters<typeof FileError> }
  | { usageError: string };

const BATCH = 250;

function answer({ sources, settings }: Question): Answer {
  try {
    const files = sources.map(readYamlFile);
    const batches: Uint8Array[] = [];
    const entries: Entry[] = [];
    const pack = () => batches.push(new Uint8Array(deflateSync(JSON.stringify(entries.splice(0)), { level: 1 })));
    for (const entry of readEntries(files, settings)) if (entries.push(entry) === BATCH) pack();
    pack();
    return { outlines: files.map((file) => file.outline), batches };
  } catch (error) {
    if (error instanceof FileError) return { fileError: [error.file, error.line, error.fault, error.remedy] };
    if (error instanceof LapseError) return { usageError: error.message };
    throw error;
  }
}

parentPort?.postMessage(answer(workerData));
