/** A page that was emptied or cut short may still need the clients that it listed. Only its earlier versions say which. */

import { unique } from '../collections.js';
import type { Finding } from '../facts.js';
import { isExempt, type Page, problem, unreadPage } from './page.js';
import { saysItsClients } from './principals.js';
import type { Stray } from './stray.js';

export interface FormerPage extends Stray {
  /** The page that it was, as one that cannot be read, so that a notice of its last owner is shown to the squad. */
  formerly?: Page;
}

/** Whether the file's history is worth a look. Most exempt pages have no Principal field, and one with a change log is whole. */
export function mayBeCutShort(file: Page | Stray): boolean {
  const hasLog = 'log' in file && file.log.length > 0;
  if (saysItsClients(file)) return !hasLog && !file.hasLaterSection;
  return !(hasLog && isExempt(file));
}

/** Line ends may have changed with a cut, and the title with a rename. */
export function beginsWith(whole: string, part: string): boolean {
  const bare = (text: string) => text.replace(/^(?:# |title:).*|\s/gm, '');
  return bare(whole).startsWith(bare(part));
}

/**
 * A page that has lost its list of clients, or the sections after it, may list whatever it did before. If it is exactly the
 * beginning of a version that had more clients, it was cut short, and cannot be read.
 */
export function pageWithHistory(page: Page, versions: Page[]): Page {
  const fuller = versions.filter(
    (it) => (saysItsClients(it) && !saysItsClients(page)) || (it.hasLaterSection && !page.hasLaterSection),
  );
  if (fuller.length === 0) return page;
  const isLost = ({ name }: { name: string }) => !page.listed.some((it) => it.name === name);
  const whole = page.text && fuller.find((it) => it.listed.some(isLost) && beginsWith(it.text, page.text));
  const problems = [damage(page.path, 'The page was cut short, and has lost all or part of its Principal field.')];
  return { ...withFormerClients(page, fuller), ...(whole && { owner: whole.owner, problems }) };
}

/** It stays a stray, since it may be a note that a renamed page has left behind. */
export function strayWithHistory(stray: Stray, versions: Page[]): FormerPage {
  const [last] = versions;
  const problems = [damage(stray.path, 'The page was emptied, cut short or written over.')];
  const formerly = last && !isExempt(last) && { owner: last.owner, listed: last.listed, problems };
  return {
    ...withFormerClients(stray, versions),
    ...(formerly && { formerly: { ...unreadPage(stray.path, ''), ...formerly } }),
  };
}

function damage(path: string, message: string): Finding {
  return problem(path, 'page', 1, message, 'Put back what it has lost, or delete it.');
}

/** This only ever spares access. */
function withFormerClients<File extends Page | Stray>(file: File, versions: Page[]): File {
  const said = versions.map((it) => (saysItsClients(it) && it.mentions.inField) || it.mentions.inFile);
  const plus = (own: string) => unique([own, ...said]).join('\n');
  const { inField, inFile } = file.mentions;
  const mentions = { ...file.mentions, inFile: plus(inFile), inField: inField && plus(inField) };
  return { ...file, mentions, formerPaths: unique(versions.map(({ path }) => path)) };
}
