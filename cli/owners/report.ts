import { messageOf } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import { unique } from '../../register/collections.js';
import { type Ownership, ownershipOf } from '../../register/owners/ownership.js';
import { candidatesOf, loggedLeavers, type Suggestion, suggestionsOf } from '../../register/owners/suggest.js';
import { findPage } from '../../register/register.js';
import { openHistory, openRepository } from '../../services/open-repository.js';
import { snapshotsOf } from '../../services/snapshots.js';
import { readWorkingRegister } from '../working-files.js';
import { knownLeavers } from './leavers.js';
import { nextStep, type OwnersReport } from './text.js';

async function readBase(config: Config) {
  const { files } = await openRepository(config, process.env);
  return { files, ...(await snapshotsOf(files, config).latest()) };
}

/** Reads the base branch and not the working files, because `git blame` gives line numbers for the committed text. */
async function readCandidates(
  config: Config,
  base: Awaited<ReturnType<typeof readBase>>,
  wanted: Set<string>,
  notes: string[],
) {
  const { files, commit, register } = base;
  const pages = [...register.pages.values()].sort((a, b) => Number(wanted.has(b.slug)) - Number(wanted.has(a.slug)));
  const read = await openHistory(config, files, process.env);
  const history = await read({
    commit,
    folder: config.register.directory,
    pages: pages.map(({ path }) => path),
    rosters: register.files.rosters.map(({ path }) => path),
  });
  notes.push(...history.notes);
  return new Map([...candidatesOf(register, history)].filter(([page]) => wanted.has(page)));
}

export async function reportOwners(config: Config, today: string): Promise<OwnersReport> {
  const { path = '', github } = config.repository;
  const remote = github ? await readBase(config) : undefined;
  const register = remote?.register ?? (await readWorkingRegister(path, config));
  const pages: Ownership[] = ownershipOf(register, config, today);
  const wanted = new Set(pages.filter(({ owner }) => owner !== 'person').map(({ page }) => page));

  const notes: string[] = [];
  let suggested = new Map<string, Suggestion[]>();
  try {
    const candidates =
      wanted.size > 0 ? await readCandidates(config, remote ?? (await readBase(config)), wanted, notes) : undefined;
    if (candidates?.size) {
      const people = unique([...candidates.values()].flat().flatMap(({ spellings }) => spellings));
      suggested = suggestionsOf(candidates, [
        ...loggedLeavers(register),
        ...(await knownLeavers(config, people, notes)),
      ]);
    }
  } catch (error) {
    notes.push(`There are no suggestions, because the git history cannot be read. ${messageOf(error)}`);
  }
  const rows = pages.map((row) => {
    const suggestions = suggested.get(row.page) ?? [];
    return { ...row, suggestions, next: nextStep(findPage(register, row.page), row, suggestions) };
  });
  return { rows, notes };
}
