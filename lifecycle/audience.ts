import type { Thread } from './facts.js';

/** A reader, and for most an address after a colon, as in `channel:#routing`. Facts store these. */
export type Audience = string;

/** `channel` has an id or a #name. `person` is a leaver's manager, and has an email, as do a `mover` and any other `colleague`. */
export type Reader = 'squad' | 'work-requests' | 'channel' | 'person' | 'mover' | 'colleague';

export const SQUAD = 'squad';
export const WORK_REQUESTS = 'work-requests';

export const readerOf = (audience: Audience): Reader => audience.replace(/:.*/s, '') as Reader;

export const isOnePerson = (audience: Audience): boolean =>
  ['person', 'mover', 'colleague'].includes(readerOf(audience));

/** A mover has left that side, so telling them warns nobody who would lose access. */
export const isOnCounterpartsSide = (audience: Audience): boolean =>
  ['channel', 'person', 'colleague'].includes(readerOf(audience));

export function addressOf(audience: Audience): string {
  return audience.slice(audience.indexOf(':') + 1);
}

/** With no Slack a message goes to the worker's output, which gives the audience itself as the channel. */
export function isPrinted(to: Audience, thread: Thread | undefined): boolean {
  return thread?.channel === to;
}
