/** Checks for exports from other tools that can be read without an error, and yet lack something that lapse needs. */
import type { Config } from '../../config/schema.js';
import { type Register, unknownNamesOf } from '../../register/register.js';
import { readPeopleFile } from '../../services/hr-files/file.js';
import type { Result } from './result.js';

/** A warning if the HR export holds no leaver at all, and otherwise nothing. */
export async function examinePeopleFile(path: string, { peopleFiles }: Config): Promise<Result[]> {
  // If the file cannot be read, the Directories check says so. Do not report it twice.
  const file = await readPeopleFile(path, peopleFiles).catch(() => undefined);
  if (!file || file.rows.some(({ status }) => status === 'departed')) return [];
  const detail =
    "It shows nobody as departed, so it may never show a leaver. Export former staff too: Okta's plain user list, for one, leaves them out.";
  return [{ check: 'HR export', result: 'warn', detail }];
}

const AUTH0_ID = /^[A-Za-z\d]{32}$/;

export async function examineAuth0Names(register: Register): Promise<string | { warn: string }> {
  for (const page of register.pages.values()) {
    const id = unknownNamesOf(register, page).find((name) => AUTH0_ID.test(name));
    if (id)
      return {
        warn: `${page.path} lists ${id}, which looks like a client's id. Auth0's export names clients, so list its name.`,
      };
  }
  return "No page lists a client's id where the export has its name";
}
