import type { Finding } from '../register/facts.js';
import { colors, count, printable } from './terminal.js';

function asText({ severity, code, file, line, message, remedy }: Finding): string {
  const label = severity === 'error' ? colors.red(severity) : colors.yellow(severity);
  return `${printable(file)}:${line}: ${label}: ${printable(message)} ${colors.dim(`[${code}]`)}\n  ${printable(remedy)}`;
}

function asAnnotation({ severity, code, file, line, message, remedy }: Finding): string {
  const path = file.replace(/[%\r\n:,]/g, encodeURIComponent);
  const text = `${message} ${remedy}`.replace(/[%\r\n]/g, encodeURIComponent);
  return `::${severity} file=${path},line=${line},title=${code}::${text}`;
}

export function formatFindings(findings: Finding[], pages: number, format: 'text' | 'github'): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const summary = `${count(pages, 'page')}: ${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`;
  return [...findings.map(format === 'github' ? asAnnotation : asText), summary].join('\n');
}
