import type { CheckCode } from '../../config/check-rules.js';
import type { Finding } from '../facts.js';

/** What a change does no more than undo. */
export type Reverted = 'everything' | 'the roster';

const CAUSED_BY_THE_ROSTER: CheckCode[] = ['page-not-updated', 'frozen-gains-write'];

/** An incident is never blocked, even if the commit to undo broke the rules itself. */
export function excuseRevert(findings: Finding[], reverted: Reverted): Finding[] {
  return findings.map((finding) =>
    finding.severity !== 'note' && (reverted === 'everything' || CAUSED_BY_THE_ROSTER.includes(finding.code))
      ? { ...finding, severity: 'note', message: `This passes, since it is a revert: ${finding.message}` }
      : finding,
  );
}
