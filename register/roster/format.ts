import type { Rules } from '../../config/schema.js';
import type { FileEdit } from '../facts.js';
import type { SourceFile } from '../source.js';
import type { NestedValues } from './yaml/nested.js';

export type RosterSettings = Omit<Rules['roster'][number], 'protected'>;

/** One way of writing clients and their scopes in files. Each has a folder, and an entry in formats.ts. */
export interface RosterFormat {
  /**
   * `sources` are the roster's files, in the order of the settings. Throws a LapseError if it cannot read them.
   * `beside` are the unlisted files in their folders, which are never edited.
   */
  read(sources: SourceFile[], settings: RosterSettings, beside: SourceFile[]): ParsedRoster;
  /** The same, for large files, without holding up the event loop. */
  readInBackground?(sources: SourceFile[], settings: RosterSettings): Promise<ParsedRoster>;
  /**
   * Values of this format that a file holds below its top level, each as a file that `read` can take.
   * With `isRoster`, the file lists clients under these very settings, and those may be left out.
   */
  nestedIn?(source: SourceFile, settings: RosterSettings, isRoster: boolean): NestedValues[];
  /**
   * The clients of a deployment that lays these files over each other. Undefined if the last of them says nothing of clients.
   * A format whose files each stand by themselves has none.
   */
  deploy?(layers: SourceFile[], settings: RosterSettings, beside: SourceFile[]): Client[] | undefined;
  /** One file may lean on another, as an account does on a role, so all of them together are a deployment too. */
  isReadTogether?: boolean;
  /** A quick test of whether `init` should search a file. */
  mayHoldRoster(path: string, text: () => string): boolean;
  /** The rosters that a file seems to hold, or just the one at `only`. `listed` holds the names on the pages. */
  search(source: SourceFile, listed: Set<string>, only?: string): RosterGuess[];
}

export interface ParsedRoster {
  clients: Client[];
  /** Where an unlisted file changes a client's access without naming the client. */
  unlisted?: Client[];
  /**
   * An obstacle, unless a second parse shows that the lists are as wanted, and that nothing else has changed.
   * A `trial` only looks for the obstacle, at a cost that does not grow with the roster.
   */
  edit(changes: ListChange[], trial: boolean): FileEdit[] | Obstacle;
  /** The scopes that the format itself knows for reads or writes, whatever their names suggest. */
  classes?: Map<string, 'read' | 'write'>;
  /** What a reviewer of these changes should know, as plain sentences. */
  notes?(changes: ListChange[]): string[];
}

/** Why scopes cannot be edited. `cause` follows "because", and never quotes the file. */
export interface Obstacle {
  file: string;
  line: number;
  cause: string;
  /** What to do about it, if not to spell the scopes out. */
  remedy?: string;
}

/** The id of an entry that may be any client's, as when the id is encrypted. */
export const UNKNOWN_ID = '';

/** One entry in one file. */
export interface Client {
  id: string;
  /** Further ids that the entry gives, such as a `clientId` under a map key. */
  otherIds: string[];
  file: string;
  /** A function, since finding a line takes a slower parse. */
  line(): number;
  lists: ScopeList[];
  /** Why the client may still write once these lists hold no write, as a sentence. */
  loophole?: string;
}

/** One list or string of scopes. */
export interface ScopeList {
  file: string;
  /** Names the list among the client's others in the file. It stays the same when clients are reordered. */
  at: string;
  /** Undefined when templated, or in an unknown form. */
  scopes?: string[];
  /** Why `scopes` is undefined, if the format can tell. */
  unread?: Pick<Obstacle, 'cause' | 'remedy'>;
  /** Where `scopes` is undefined: those that can be read, and the rest as written, which is compared and never printed. */
  partly?: { scopes: string[]; rest: string };
  /** A change-log entry always names this list, and a restore gives it nothing that another list lost. */
  alwaysNamed?: boolean;
  /** What stands between the scopes, in a string that holds two or more. */
  separator?: string;
}

export interface ListChange {
  principal: string;
  list: ScopeList;
  /** What the list should hold: its scopes less some, or with more at the end. */
  wanted: string[];
  /** For a string that has too few scopes to show its own separator. */
  separator?: string;
}

/** `matches` counts the names on the pages that are ids under these settings. */
export type RosterGuess = RosterSettings & { matches: number };
