import { stringify } from 'csv-stringify/sync';
import { spellControls } from './terminal.js';

export function toCsv<Row extends object>(rows: Row[], columns: (keyof Row & string)[]): string {
  // Quoted throughout, or a spreadsheet that splits on semicolons would start a new cell inside one.
  return spellControls(stringify(rows, { header: true, columns, escape_formulas: true, quoted_string: true }));
}
