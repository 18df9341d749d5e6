import { memoize, unique } from '../collections.js';
import type { FileEdit, FreezeEffect } from '../facts.js';
import { freezeWords } from '../page/change-log.js';
import { editPage } from '../page/edit.js';
import { layoutOf } from '../page/layout.js';
import { isWithin } from '../page/outline.js';
import { unassign } from '../page/owner-edit.js';
import { isExempt } from '../page/page.js';
import { saysItsClients } from '../page/principals.js';
import { findPage, type Register, rosterOf } from '../register.js';
import { removeScopes } from '../roster/edit.js';
import { type ApiImpact, impactOf } from './api-impact.js';
import { effectOn, freezeEffectOf } from './effect.js';

export interface FreezePlan extends FreezeEffect {
  /** The slug. */
  page: string;
  eligible: boolean;
  files: FileEdit[];
  /** The change-log entry, without its bullet. */
  entry: string;
  /** Lines outside the change log that still name a removed scope. */
  mentions: { line: number; text: string }[];
  /** What else the reviewer should know, such as how a roster's format behaves. */
  notes: string[];
  impact?: ApiImpact;
}

/** `date` is the day of the entry and `since` the day that the clock started, both as YYYY-MM-DD. */
export function planFreeze(register: Register, slug: string, days: { date: string; since: string }): FreezePlan {
  const page = findPage(register, slug);
  // With no trial, since the edit itself follows.
  const intended = freezeEffectOf(register, slug, new Map());
  if (!page.eligible)
    return { page: slug, eligible: false, ...intended, files: [], entry: '', notes: [], mentions: [] };

  const { files, failed, losses, notes } = removeScopes(rosterOf(register), intended.removed);
  const effect = failed.size > 0 ? effectOn(register, page, failed) : intended;

  const { file, entry } = editPage(page, {
    date: days.date,
    words: freezeWords(days.since, losses, effect.surviving, page.owner.people),
    editOwner: (value) => unassign(page, value),
  });
  return {
    page: slug,
    eligible: true,
    ...effect,
    files: [...files, file],
    entry,
    notes: [...notes, ...(effect.removed.length > 0 ? aboutDamagedFiles(register) : [])],
    mentions: linesNaming(file.content, effect),
    impact: impactOf(register, effect),
  };
}

/** A file that lists no clients may be a damaged page that needs one of those being frozen, so the reviewer is told. */
const aboutDamagedFiles = memoize(({ files: { pages, strays = [] } }: Register): string[] => {
  const paths = [...pages.filter((page) => !isExempt(page)), ...strays].flatMap((it) =>
    saysItsClients(it) ? [] : it.path,
  );
  if (paths.length === 0) return [];
  const named = paths.slice(0, 10).join(', ') + (paths.length > 10 ? ` and ${paths.length - 10} more` : '');
  return [
    `These files do not say which clients are theirs, so check that none needs one that loses a scope here: ${named}.`,
  ];
});

/** Line numbers are those of the edited page, which is what a reviewer sees. */
function linesNaming(content: string, { removed }: FreezeEffect): FreezePlan['mentions'] {
  const { text: decoded, logSection } = layoutOf(content);
  const scopes = unique(removed.flatMap((row) => row.scopes)).filter((scope) => decoded.includes(scope));
  if (scopes.length === 0) return [];
  const names = scopes.map((scope) => scope.replace(/\W/g, '\\$&')).join('|');
  const whole = new RegExp(`(?<![\\w-]|\\w[:./])(?:${names})(?![\\w-]|[:./]\\w)`);
  return [...decoded.matchAll(/[^\n]*\n?/g)].flatMap(({ 0: text, index }, before) =>
    whole.test(text) && !isWithin(logSection, index) ? [{ line: before + 1, text: text.trim() }] : [],
  );
}
