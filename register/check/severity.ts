import type { Settings } from '../../config/schema.js';
import type { Finding } from '../facts.js';

/** Applies `check.rules`. A finding that `staysNote` can be turned off, and not up. */
export function withRules(
  findings: Finding[],
  { check }: Pick<Settings, 'check'>,
  staysNote: (finding: Finding) => boolean,
): Finding[] {
  return findings.flatMap((finding) => {
    const severity = check.rules[finding.code] ?? finding.severity;
    return severity === 'off' ? [] : [{ ...finding, severity: staysNote(finding) ? 'note' : severity }];
  });
}

export function fails({ severity }: Finding, isStrict = false): boolean {
  return severity === 'error' || (isStrict && severity === 'warning');
}
