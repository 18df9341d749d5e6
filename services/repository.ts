import { posix } from 'node:path';
import { LapseError } from '../config/errors.js';
import type { Fact } from '../lifecycle/facts.js';
import type { Description } from '../wording/pull-request.js';

export interface Entry {
  path: string;
  sha: string;
  mode: string;
  size: number;
}

/** The read side. A preview is given only this, so it cannot write. */
export interface Files {
  /** The base branch's commit. Everything else is read at a commit, so one read never mixes two. */
  head(): Promise<string>;
  /** The files directly in a folder, or with `deep` at any depth. There are none if it does not exist. */
  list(commit: string, folder: string, options?: { deep: boolean }): Promise<Entry[]>;
  /** Every path at a commit, or undefined if there are too many to list. */
  paths(commit: string): Promise<string[] | undefined>;
  /** The newest commits, up to this one, that wrote or removed a file. Newest first. */
  changesTo(commit: string, path: string, most: number): Promise<string[]>;
  parentOf(commit: string): Promise<string | undefined>;
  /** Contents by SHA. */
  read(entries: Entry[]): Promise<Map<string, Uint8Array>>;
  urlOf(path: string): string | undefined;
}

/** The folder that holds a file, as `Files.list` takes it: the root is '', and not '.'. */
export const folderOf = (path: string): string => posix.dirname(path).replace(/^\.$/, '');

/** A pull request, or what stands for one in a local repository. */
export interface PullRequest {
  branch: string;
  status: 'open' | 'merged' | 'closed';
  number?: number;
  url?: string;
  /** Missing while it is not known. */
  conflicts?: boolean;
  /** Who merged or closed it, where that is known. */
  settledBy?: string;
}

export interface Tip {
  sha: string;
  parent?: string;
  /** The fingerprint of the plan that it holds. Missing once a person has touched the branch. */
  plan?: string;
}

export interface Change extends Description {
  branch: string;
  parent: string;
  plan: string;
  files: { path: string; mode: string; content: string }[];
}

/** The write side. It has no way to merge, approve or move the base branch: see "A person merges" in docs/rules.md. */
export interface Proposals {
  find(branch: string, number?: number): Promise<PullRequest | undefined>;
  /** The branches of all open proposals, whatever prefix they were made with. */
  listOpen(): Promise<string[]>;
  tip(branch: string): Promise<Tip | undefined>;
  /** Makes the change the branch's one commit, provided that the branch is still at `replacing`, or absent. */
  push(change: Change, replacing?: string): Promise<void>;
  open(branch: string, description: Description): Promise<PullRequest>;
  describe(pullRequest: PullRequest, description: Description): Promise<void>;
  /** Returns those who could not be asked. */
  requestReviewers(pullRequest: PullRequest, reviewers: string[]): Promise<{ reviewer: string; reason: string }[]>;
  /** Returns the reason, if it was refused. */
  label(pullRequest: PullRequest, labels: string[]): Promise<string | undefined>;
  /** Comments once for each key. */
  comment(pullRequest: PullRequest, key: string, text: string): Promise<void>;
  close(pullRequest: PullRequest): Promise<void>;
  /** Only if the branch is still at `tip`. */
  deleteBranch(branch: string, tip: Tip): Promise<void>;
}

/** Refs of lapse's own, outside every branch. A write fails unless the ref is still at the commit given, or absent. */
export interface Refs {
  tip(ref: string): Promise<string | undefined>;
  commit(ref: string, parent: string | undefined, message: string, files: Change['files']): Promise<void>;
  delete(ref: string, tip: string): Promise<void>;
}

export interface StoredLedger {
  /** Each file's facts. The lists are the same objects for as long as nothing has changed. */
  files: Fact[][];
  /** Where a line holds no fact. */
  damaged: string[];
}

export interface LedgerStore {
  read(): Promise<StoredLedger>;
  /** Adds those that it lacks, and never takes one away. */
  add(facts: Fact[]): Promise<void>;
}

export interface Repository {
  refs: Refs;
  store: LedgerStore;
  files: Files;
  proposals: Proposals;
}

/**
 * The error for a base branch that does not exist. It mentions `name` because the default name is derived from the
 * branch: changing only `repository.branch` would leave the running clocks under the old name.
 */
export function missingBase(base: string, hint: string): LapseError {
  return new LapseError(
    `The repository has no branch ${base}: ${hint}. Set repository.branch to the base branch. If clocks are running, first set \`name\` to the one that \`lapse doctor\` shows.`,
  );
}

export const PLAN_TRAILER = 'Lapse-Plan';

export function trailerOf(message: string, name: string): string | undefined {
  return [...message.matchAll(new RegExp(`^${name}: (\\w+)$`, 'gm'))].at(-1)?.[1];
}
