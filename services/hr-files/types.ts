import type { Settings } from '../../config/schema.js';
import type { Person } from '../../register/facts.js';

export type PeopleOptions = Settings['peopleFiles'];

export type Standing = 'present' | 'departed' | 'unknown';

export interface PersonRow {
  line: number;
  person: Person;
  /** Undefined when the file has no status column. */
  status: Standing | undefined;
  /**
   * Why the status is unknown. It never quotes the cell, which may say why somebody left. Missing for a bot, a guest or
   * an unused account, which need nobody's attention.
   */
  doubt?: string;
  /** An ISO day. */
  lastDay?: string;
  /** An ISO day. */
  learned?: string;
  /** An email where the file has one, else a name. */
  manager?: string;
}

export interface Problem {
  line: number;
  message: string;
}

export interface PeopleFile {
  rows: PersonRow[];
  problems: Problem[];
  /** Whom the unreadable rows are about. One may be a rehire's active row, so none of these people counts as gone. */
  unreadable: { line: number; person: Person }[];
  hasLastDayColumn: boolean;
  /** In a file with no status and no last day: the filled columns that a notice has no use for. */
  directoryColumns: string[];
}

/** A file's content, whatever its format. */
export interface Table {
  /** As the file spells them. */
  headings: string[];
  entries: Entry[];
  /** The keys of the JSON object that holds the list. */
  wrapperKeys?: string[];
}

export interface Entry {
  line: number;
  cells: Map<string, string>;
  /** Set when the cells cannot be trusted to stand under their headings. */
  broken?: { reason: string; text: string };
}
