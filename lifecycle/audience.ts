import type { Thread } from './facts.js';

/**
 * Who a message goes to: a `Reader` and, for most readers, a colon and an address, as in `channel:#routing`. Facts
 * store these.
 */
export type Audience = string;

/**
 * The address of a `channel` is its id or #name. That of a `person` (a leaver's manager), a `mover` or any other
 * `colleague` is an email.
 */
export type Reader = 'squad' | 'work-requests' | 'channel' | 'person' | 'mover' | 'colleague';

export const SQUAD = 'squad';
export const WORK_REQUESTS = 'work-requests';

export const readerOf = (audience: Audience): Reader => audience.replace(/:.*/s, '') as Reader;

export const isOnePerson = (audience: Audience): boolean =>
  ['person', 'mover', 'colleague'].includes(readerOf(audience));

/** Whether a message to them warns the team that would lose access. A mover has left that team, and does not count. */
export const isOnCounterpartsSide = (audience: Audience): boolean =>
  ['channel', 'person', 'colleague'].includes(readerOf(audience));

export function addressOf(audience: Audience): string {
  return audience.slice(audience.indexOf(':') + 1);
}

/**
 * Whether a message went only to the worker's output, as it does without Slack. Its channel is then the audience
 * itself.
 */
export function isPrinted(to: Audience, thread: Thread | undefined): boolean {
  return thread?.channel === to;
}
