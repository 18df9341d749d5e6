/** What the rules say about a register, small enough to pass through Temporal's history. Never file contents. */

import type { CheckCode } from '../config/check-rules.js';

export interface Person {
  name?: string;
  email?: string;
  /** Their further addresses, such as a sign-in name or an old address. */
  aliases?: string[];
  /** Names and addresses that may be theirs. Each can make a possible match, and never a sure one. */
  mayAlsoBe?: string[];
  /** A GitHub login, without the `@`. */
  github?: string;
  /** Somebody who is still here has the same name, so the name alone does not show who is meant. */
  hasNamesake?: boolean;
}

export interface PrincipalScopes {
  principal: string;
  scopes: string[];
}

/** Stands for the principal in `surviving` when the page does not say which clients are its own. */
export const UNKNOWN_CLIENTS = 'clients that the page does not name';

export type FlagReason =
  | 'unclassified-scope'
  | 'shared-principal'
  | 'protected-principal'
  | 'not-in-roster'
  | 'emptied'
  | 'cannot-edit'
  | 'unreadable-principals'
  | 'unlisted-overlay'
  | 'unenforced-grant';

export interface Flag {
  reason: FlagReason;
  /** Missing only for `unreadable-principals`. */
  principal?: string;
  scope?: string;
  /** What the reviewer should know, as one plain sentence. */
  detail: string;
}

/** What a freeze would do to a page's principals. */
export interface FreezeEffect {
  removed: PrincipalScopes[];
  kept: PrincipalScopes[];
  /** Possible writes that outlive the freeze, which make it partial. No scopes means that they could not be read. */
  surviving: PrincipalScopes[];
  flags: Flag[];
}

export interface FileEdit {
  path: string;
  before: string;
  content: string;
}

export interface Finding {
  /** A note never fails a check. */
  severity: 'error' | 'warning' | 'note';
  code: CheckCode;
  page?: string;
  file: string;
  line: number;
  message: string;
  remedy: string;
  /** The clients, scopes or names that it concerns. They tell a new finding from an old one whose wording has changed. */
  about?: string[];
  /** The changed line that brought it about, if the line to mend is in another file. */
  cause?: { file: string; line: number };
}
