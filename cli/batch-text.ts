import type { BatchReport } from '../lifecycle/reports.js';
import { printJson } from './command.js';
import { printable } from './terminal.js';

/** Sets the exit code to 1 if any page refused the command, or has not acted on it yet. */
export function printBatch(report: BatchReport, { json }: { json?: boolean }, ifNone: string): void {
  const lines = report.pages.map(({ page, message }) => `${page}: ${message}`);
  if (json) printJson(report);
  else console.log(printable(lines.join('\n') || ifNone));
  if (report.pages.some(({ result }) => result === 'refused' || result === 'stored')) process.exitCode = 1;
}
