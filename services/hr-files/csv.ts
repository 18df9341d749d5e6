import { parse } from 'csv-parse/sync';
import { findColumns, namesPeople } from './columns.js';
import type { Entry, PeopleOptions, Table } from './types.js';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN_LINES = 50;

interface Row {
  line: number;
  /** Undefined when a quote is left open. */
  cells: string[] | undefined;
}

/** Undefined when no line near the top is a header. Lines end in `\n`. */
export function csvTable(text: string, configured: PeopleOptions['columns']): Table | undefined {
  const lines = text.split('\n');
  const header = findHeader(lines, configured);
  if (!header) return undefined;
  const { headings, delimiter } = header;

  const entries = rowsOf(lines, header.line, delimiter, headings.length).flatMap(({ line, cells }): Entry[] => {
    const broken = (reason: string) => [{ line, cells: new Map(), broken: { reason, text: lines[line - 1] ?? '' } }];
    if (!cells) return broken('A quote is opened and never closed. Close it, or remove it.');
    if (cells.slice(headings.length).some(Boolean)) {
      return broken(`The row has more cells than the header. Put quotes round any value that holds "${delimiter}".`);
    }
    const isFiller = cells.every((cell, index) => /^[-=_\s]*$/.test(cell) || cell === headings[index]);
    if (isFiller) return [];
    // Reversed, so that the first of two columns with one heading is the one that stays.
    return [
      { line, cells: new Map(headings.map((heading, index) => [heading, cells[index] ?? ''] as const).reverse()) },
    ];
  });
  return { headings, entries };
}

/** The line and delimiter that yield the most known headings: a title above the header may hold one by chance. */
function findHeader(lines: string[], configured: PeopleOptions['columns']) {
  return rowsNearTop(lines)
    .map(({ line, delimiter, headings }) => {
      const columns = findColumns(headings, configured);
      // The wrong delimiter can score too: unsplit, `Work, Email` reads as `Work Email`. In a tie, more cells win.
      return { line, delimiter, headings, score: namesPeople(columns) ? Object.keys(columns).length : 0 };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.headings.length - a.headings.length)[0];
}

function rowsNearTop(lines: string[]) {
  return DELIMITERS.flatMap((delimiter) =>
    recordsOf(lines.slice(0, HEADER_WITHIN_LINES).join('\n'), delimiter).map(({ last, cells }) => ({
      line: last,
      delimiter,
      headings: cells,
    })),
  );
}

/** Each record with the lines that it spans. A record whose quote never closes is left out, with all after it. */
function recordsOf(text: string, delimiter: string, linesBefore = 0) {
  const records: string[][] = parse(text, {
    delimiter,
    record_delimiter: '\n',
    ltrim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_error: true,
  });
  let last = linesBefore;
  return records.map((cells) => {
    const first = last + 1;
    last += cells.join('').split('\n').length;
    return { first, last, cells: cells.map((cell) => cell.trim()) };
  });
}

/** A stray quote swallows the rows below it. Those are read again a line at a time, so only its own row is lost. */
function rowsOf(lines: string[], headerLine: number, delimiter: string, width: number): Row[] {
  const lineByLine = (first: number, last: number) =>
    lines.slice(first - 1, last).map((text, index) => ({
      line: first + index,
      cells: text.trim() ? recordsOf(text, delimiter)[0]?.cells : [],
    }));
  const holdsSeveralRows = (first: number, last: number) =>
    last > first && lines.slice(first - 1, last).filter((text) => text.split(delimiter).length >= width).length > 1;

  const records = recordsOf(lines.slice(headerLine).join('\n'), delimiter, headerLine);
  return [
    ...records.flatMap(({ first, last, cells }) =>
      holdsSeveralRows(first, last) ? lineByLine(first, last) : [{ line: first, cells }],
    ),
    ...lineByLine((records.at(-1)?.last ?? headerLine) + 1, lines.length),
  ];
}
