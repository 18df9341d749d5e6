/** A page that was emptied or cut short may still need the clients that it listed. Only its earlier versions say which. */

import { indexBy, unique } from '../collections.js';
import type { Finding } from '../facts.js';
import type { SourceFile } from '../source.js';
import { isExempt, type Page, parsePage, problem, slugOf, unreadPage } from './page.js';
import { clientsOf, saysItsClients } from './principals.js';
import { hasNoBody, looseTextOf, type Stray } from './stray.js';

export interface FormerPage extends Stray {
  /** The page that it used to be, marked as unreadable. If its last owner leaves, the squad is then still told. */
  formerly?: Page;
}

export interface Version extends Page {
  /** It only left the register as the file came, and may be another page. It spares clients, and says nothing else. */
  isGuess?: boolean;
}

/** Whether the file's history is worth a look. A whole page has a change log, and most exempt ones have no Principal field. */
export function mayBeCutShort(page: Page | undefined): boolean {
  if (!page || page.log.length === 0) return true;
  return saysItsClients(page) ? !page.hasLaterSection : !isExempt(page);
}

/** The parts of a page that a cut takes away. */
const PARTS: ((page: Page) => boolean)[] = [saysItsClients, (it) => it.hasLaterSection, (it) => it.log.length > 0];

/** Line ends may have changed with a cut, and the title and the version with a rename. */
function beginsWith(whole: string, part: string): boolean {
  const bare = (text: string) => text.replace(/^(?:# |title:|[-*] \*\*version\b).*|\s/gim, '');
  return bare(whole).startsWith(bare(part));
}

/**
 * Which of the files that a commit removed may have become one that it added: those that began with it or, failing that, those
 * that may have been damaged too. An empty placeholder is the beginning of any page, so that does not count.
 */
export function formerFiles(added: SourceFile, removed: SourceFile[]): SourceFile[] {
  const text = looseTextOf(added);
  const alike = removed.filter((it) => hasNoBody(looseTextOf(it)) === hasNoBody(text));
  const likeliestFirst = [
    removed.filter(({ path }) => slugOf(path) === slugOf(added.path)),
    alike.filter((it) => beginsWith(looseTextOf(it), text)),
    alike.filter((it) => mayBeCutShort(parsePage(it))),
  ];
  return likeliestFirst.find((files) => files.length > 0) ?? [];
}

/**
 * The files that a commit removed, less those that it plainly added again under another name: with the same text, or
 * with the same owner and Principal field. If two removed files are alike and only one came back, either may be lost.
 */
export function notOnlyRenamed(removed: SourceFile[], added: SourceFile[]): SourceFile[] {
  const likenessOf = (file: SourceFile) => {
    const page = parsePage(file);
    if (!page || !saysItsClients(page)) return [looseTextOf(file)];
    return [JSON.stringify([page.owner.text, page.mentions.inField, page.hasLaterSection])];
  };
  const back = indexBy(added, likenessOf);
  return [...indexBy(removed, likenessOf)].flatMap(([likeness, alike]) =>
    alike.length > (back.get(likeness)?.length ?? 0) ? alike : [],
  );
}

/**
 * A page that has lost its clients, a later section or its log may list whatever it did before. If it is exactly the
 * beginning of a version that had more clients, it was cut short, and cannot be read.
 */
export function pageWithHistory(page: Page, versions: Version[]): Page {
  const fuller = versions.filter((it) => !it.isGuess && PARTS.some((has) => has(it) && !has(page)));
  const guesses = isExempt(page) ? [] : versions.filter(({ isGuess }) => isGuess);
  if (fuller.length + guesses.length === 0) return page;
  const isLost = ({ name }: { name: string }) => !page.listed.some((it) => it.name === name);
  const isCut = page.text !== '' && fuller.some((it) => it.listed.some(isLost) && beginsWith(it.text, page.text));
  const cut = damage(page.path, 'The page was cut short, and has lost all or part of its Principal field.');
  const { owner } = ((isCut || page.owner.who === 'unreadable') && lastWhole(fuller)) || page;
  return { ...withFormerClients(page, [...fuller, ...guesses]), owner, problems: isCut ? [cut] : page.problems };
}

/**
 * Adds the clients that the file listed while it was a page. It is still not read as a page, since it may be a note
 * left behind after a rename.
 */
export function strayWithHistory(stray: Stray, versions: Version[]): FormerPage {
  return asFormerPage(withFormerClients(stray, versions), lastWhole(versions.filter(({ isGuess }) => !isGuess)));
}

/** `last` is what the file last said as a page, if it ever was one. */
export function asFormerPage(stray: Stray, last: Page | undefined): FormerPage {
  const problems = [damage(stray.path, 'The page was emptied, cut short, written over or moved into a subfolder.')];
  if (!last || isExempt(last)) return stray;
  return { ...stray, formerly: { ...unreadPage(stray.path, ''), owner: last.owner, problems } };
}

const lastWhole = (versions: Page[]) => versions.find((it) => PARTS.some((has) => has(it))) ?? versions[0];

function damage(path: string, message: string): Finding {
  return problem(path, 'page', 1, message, 'Put back what it has lost, or delete it.');
}

/**
 * Counts the clients of earlier versions as clients that the file may list. That can spare a client, and never freezes
 * one.
 */
function withFormerClients<File extends Page | Stray>(file: File, versions: Version[]): File {
  const said = versions.map(
    (it) => ((it.listsNone || clientsOf(it).length > 0) && it.mentions.inField) || it.mentions.inFile,
  );
  const plus = (own: string) => unique([own, ...said]).join('\n');
  const { inField, inFile } = file.mentions;
  const mentions = { ...file.mentions, inFile: plus(inFile), inField: inField && plus(inField) };
  return { ...file, mentions, formerPaths: unique(versions.flatMap(({ path, isGuess }) => (isGuess ? [] : path))) };
}
