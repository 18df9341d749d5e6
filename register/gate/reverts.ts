import type { CheckCode } from '../../config/check-rules.js';
import type { Finding } from '../facts.js';
import { judgeChange, keysOf, type Version } from './gate.js';

export interface Reverted {
  commit: string;
  /** The register before that commit, and as the commit left it. */
  before: Version;
  after: Version;
}

/** These are about a client's scopes. Its page may have been written, or frozen, since the commit that is reverted. */
const ABOUT_ACCESS: CheckCode[] = ['page-not-updated', 'frozen-gains-write', 'access-changed'];

function keysFor(finding: Finding): string[] {
  const isAboutAccess = ABOUT_ACCESS.includes(finding.code);
  return isAboutAccess ? keysOf({ ...finding, code: 'access-changed' }) : keysOf(finding, finding.page);
}

/**
 * An incident is never blocked, even if the commit to undo broke the rules itself. So whatever undoing it would bring
 * becomes a note. Anything else in the same change is judged as usual.
 */
export function excuseReverts(findings: Finding[], reverted: Reverted[], today: string): Finding[] {
  const undoneBy = new Map(
    reverted.flatMap(({ commit, before, after }) =>
      judgeChange(after, { ...before, settings: { ...before.settings, check: { rules: {} } } }, today)
        .findings.flatMap(keysFor)
        .map((key) => [key, commit]),
    ),
  );
  return findings.map((finding) => {
    const commits = keysFor(finding).map((key) => undoneBy.get(key));
    if (finding.severity === 'note' || !commits.every(Boolean)) return finding;
    const message = `${finding.message} It passes, as a revert of ${commits[0]?.slice(0, 7)}.`;
    return { ...finding, severity: 'note', message };
  });
}
