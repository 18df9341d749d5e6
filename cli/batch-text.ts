import type { BatchReport } from '../lifecycle/reports.js';
import { printJson } from './command.js';
import { printable } from './terminal.js';

/** The exit code is 1 unless every page has done as it was asked. */
export function printBatch(report: BatchReport, { json }: { json?: boolean }, ifNone: string): void {
  const lines = report.pages.map(({ page, message }) => `${page}: ${message}`);
  if (json) printJson(report);
  else console.log(printable(lines.join('\n') || ifNone));
  if (report.pages.some(({ result }) => result === 'refused' || result === 'stored')) process.exitCode = 1;
}
