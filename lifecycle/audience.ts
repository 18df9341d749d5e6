import type { Thread } from './facts.js';

/** `squad`, `work-requests`, `channel:` and an id or #name, or an email after `person:` for a manager and `colleague:` for anyone else. */
export type Audience = string;

export const SQUAD = 'squad';
export const WORK_REQUESTS = 'work-requests';

export function addressOf(audience: Audience): string {
  return audience.slice(audience.indexOf(':') + 1);
}

/** With no Slack a message goes to the worker's output, which gives the audience itself as the channel. */
export function isPrinted(to: Audience, thread: Thread | undefined): boolean {
  return thread?.channel === to;
}
