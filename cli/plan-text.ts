import type { PrincipalScopes } from '../register/facts.js';
import { describeLostOperations, describeUnclassified } from '../register/plans/api-impact.js';
import { unifiedDiff } from '../register/plans/diff.js';
import type { FreezePlan } from '../register/plans/freeze.js';
import type { Usage } from '../register/plans/usage.js';
import { toPlain } from '../wording/prose.js';
import { usageLines } from '../wording/usage.js';
import { colors, printable } from './terminal.js';

export function colorDiffLine(line: string): string {
  if (/^(?:--- a|\+\+\+ b)\//.test(line)) return colors.bold(line);
  if (line.startsWith('@@')) return colors.cyan(line);
  if (line.startsWith('-')) return colors.red(line);
  return line.startsWith('+') ? colors.green(line) : line;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', colors.bold(title), ...lines.map((line) => `  ${printable(line)}`)] : [];
}

function scopeLines(rows: PrincipalScopes[]): string[] {
  return rows.map(({ principal, scopes }) => `${principal}: ${scopes.join(', ') || 'scopes unknown'}`);
}

export function formatPlan(plan: FreezePlan, kind: string, usage: Usage[]): string {
  if (!plan.eligible) return printable(`${plan.page} is exempt: ${kind} pages never lapse.`);
  // No context lines: the line beside a client's scopes is often its secret, and this output ends up in CI logs.
  const diff = printable(unifiedDiff(plan.files, 0)).trimEnd().split('\n');
  const flags = plan.flags.map(({ reason, detail }) => `${reason}: ${detail}`);
  const mentions = plan.mentions.map(({ line, text }) => `line ${line}: ${text}`);
  return [
    ...diff.map(colorDiffLine),
    ...section('Removed', plan.removed.length > 0 ? scopeLines(plan.removed) : ['Nothing. The roster stays as it is.']),
    ...section('Usage', usageLines(usage).map(toPlain)),
    ...section('Kept', scopeLines(plan.kept)),
    ...section(colors.yellow('Flagged'), flags),
    ...section(colors.yellow('The freeze is partial: possible writes remain'), scopeLines(plan.surviving)),
    ...section('For the reviewer', plan.notes),
    ...section(
      'Effect on the API',
      plan.impact ? [...describeLostOperations(plan.impact), ...describeUnclassified(plan.impact)] : [],
    ),
    ...section('The page still names a removed scope', mentions),
    '',
    colors.dim('This is a preview. Nothing was written.'),
  ].join('\n');
}
