import { z } from 'zod';

/** Every code that `lapse check` can report. docs/check.md describes each. */
export const CHECK_CODES = [
  'no-pages',
  'duplicate-page',
  'unreadable-page',
  'unreadable-kind',
  'unreadable-version',
  'unreadable-owner',
  'unreadable-roster',
  'unreadable-openapi',
  'unmatchable-owner',
  'not-a-page',
  'no-principal',
  'unlisted-overlay',
  'cannot-edit',
  'unenforced-grant',
  'not-in-roster',
  'shared-principal',
  'unclassified-scope',
  'unassigned-with-writes',
  'unlisted-client',
  'writes-came-back',
  'nobody-reachable',
  'stale-review',
  'section-missing',
  'not-in-index',
  'index-wrong-kind',
  'index-dead-link',
  'page-not-updated',
  'version-not-bumped',
  'entry-missing',
  'client-without-page',
  'frozen-gains-write',
  'kind-now-exempt',
  'operation-lost',
  'access-changed',
  'not-compared',
] as const;

export type CheckCode = (typeof CHECK_CODES)[number];

export const checkRulesSchema = z.partialRecord(
  z.enum(CHECK_CODES),
  z.enum(['error', 'warning', 'note', 'off'], 'expected error, warning, note or off').optional(),
);
