import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isoDay } from '../../config/dates.js';
import { LapseError, messageOf } from '../../config/errors.js';
import { addressReader } from './addresses.js';
import { findColumns, namesPeople } from './columns.js';
import { csvTable } from './csv.js';
import { withoutSubmitter } from './forms.js';
import { jsonTable } from './json.js';
import { knownExport } from './known-exports.js';
import { nameReader } from './names.js';
import { directoryColumnsOf, requirePlainList } from './plain-list.js';
import { readRows } from './rows.js';
import { statusReader } from './status.js';
import type { PeopleFile, PeopleOptions } from './types.js';

const MAX_MEGABYTES = 50;
const MAX_BYTES = MAX_MEGABYTES * 1024 * 1024;

const MARKDOWN_FENCE = /^```\w*$/gm;
// A CSV file may begin with a title in square brackets.
const JSON_START = /^\s*(?:\{|\[\s*[{"[\]]|\/[/*])/;

export async function readPeopleFile(path: string, options: PeopleOptions): Promise<PeopleFile> {
  const cannotRead = (cause: unknown): never => {
    throw new LapseError(`Cannot read ${path} (${messageOf(cause)}). Check the path and its permissions.`, { cause });
  };
  refuseIfLarge((await stat(path).catch(cannotRead)).size, path);
  // A pipe has no size to ask for, so the read stops one byte past the limit.
  return parsePeople(await buffer(createReadStream(path, { end: MAX_BYTES })).catch(cannotRead), path, options);
}

/** Reads CSV or JSON as HR systems and spreadsheets save it. `name` is for messages: the content decides the format. */
export function parsePeople(
  bytes: Uint8Array,
  name: string,
  options: PeopleOptions,
  today = isoDay(Date.now()),
): PeopleFile {
  refuseIfLarge(bytes.length, name);
  // A byte-order mark outranks the encoding given here.
  const decoded = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  const text = decoded.replace(/\r\r?\n|\r/g, '\n').replace(MARKDOWN_FENCE, '');
  const whole = JSON_START.test(text) ? jsonTable(text, name, options.columns) : csvTable(text, options.columns);
  const table = whole && withoutSubmitter(name, whole, options.columns);
  const columns = findColumns(table?.headings ?? [], options.columns);
  if (!table || (table.entries.length > 0 && !namesPeople(columns))) {
    throw new LapseError(
      `${name} has no heading for an email, GitHub login or name. Save it as CSV or JSON with a heading such as ` +
        '"Work Email", or name its headings under peopleFiles.columns in lapse.yaml.',
    );
  }
  const statuses = table.entries.map(({ cells }) => cells.get(columns.status?.[0] ?? '') ?? '');
  const known = knownExport([...table.headings, ...(table.wrapperKeys ?? [])], statuses);
  if (!columns.status && table.entries.length > 0) requirePlainList(name, table, columns, known);
  const statusOf = statusReader(table, columns, known, options);
  const namesOf = nameReader(table.headings, columns);
  const addressesOf = addressReader(name, table, columns);
  return {
    ...readRows(table, columns, { statusOf, namesOf, addressesOf, order: options.dateOrder, today }),
    hasLastDayColumn: Boolean(columns.lastDay),
    directoryColumns: directoryColumnsOf(table, columns),
  };
}

function refuseIfLarge(size: number, name: string): void {
  if (size <= MAX_BYTES) return;
  throw new LapseError(`${name} is over the limit of ${MAX_MEGABYTES} MB. Export fewer columns or rows.`);
}
