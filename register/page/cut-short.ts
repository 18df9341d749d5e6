/** A page that was emptied or cut short may still need the clients that it listed. Only its earlier versions say which. */

import { unique } from '../collections.js';
import { isExempt, type Page, problem, unreadPage } from './page.js';
import { saysItsClients } from './principals.js';
import { hasNoBody, type Stray } from './stray.js';

/** Whether the file's history is worth a look. Most exempt pages have no Principal field, and one with a change log is whole. */
export function mayBeCutShort(file: Page | Stray): boolean {
  if (saysItsClients(file)) return file.endsOnClients;
  return !('log' in file && isExempt(file) && file.log.length > 0);
}

/** Line ends and a byte order mark may have changed with the cut. */
export function beginsWith(whole: string, part: string): boolean {
  return whole.replace(/\s/g, '').startsWith(part.replace(/\s/g, ''));
}

/** The earlier versions that said more about their clients than the file does now. */
export function fullerVersions(file: Page | Stray, versions: Page[]): Page[] {
  if (!saysItsClients(file)) return versions.filter(saysItsClients);
  // On a page that has always ended with its list of clients, deleting the last one is an ordinary edit.
  return versions.filter(({ endsOnClients, listed }) => !endsOnClients && listed.length > file.listed.length);
}

/** The file may list whatever those versions did. That only ever spares access. */
export function withFormerClients<File extends Page | Stray>(file: File, fuller: Page[]): File {
  const names = unique(fuller.flatMap(({ listed }) => listed.map(({ name }) => name))).join('\n');
  const { inField, inFile } = file.mentions;
  const mentions = { ...file.mentions, inFile: `${inFile}\n${names}`, inField: inField && `${inField}\n${names}` };
  return { ...file, mentions, formerPaths: unique(fuller.map(({ path }) => path)) };
}

/**
 * If nothing new was written in the file, it is still the page, and cannot be read. It keeps the owner whom it last named,
 * so that a notice of them is shown to the squad. A note that took the page's place, such as "Moved to …", is no page.
 */
export function asDamagedPage(file: Page | Stray, text: string, fuller: Page[]): Page | undefined {
  const [last] = fuller;
  if (!last || !(hasNoBody(text) || fuller.some((it) => beginsWith(it.text, text)))) return undefined;
  const { path, listed, mentions, formerPaths } = file;
  const lost = 'slug' in file ? 'has lost all or part of its Principal field' : 'has no Kind field any more';
  const remedy = 'Put back what it has lost, or delete it.';
  const problems = [problem(path, 'page', 1, `The page was emptied or cut short, and ${lost}.`, remedy)];
  return { ...unreadPage(path, ''), owner: last.owner, listed, mentions, formerPaths, problems };
}
