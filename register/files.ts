import { posix } from 'node:path';
import type { Rules } from '../config/schema.js';
import { asFormerPage } from './page/cut-short.js';
import { guideNameOf, isPageFile, type Page, parsePage } from './page/page.js';
import { parseStray, type Stray } from './page/stray.js';
import type { RegisterFiles } from './register.js';
import { holdsFile, standsBeside } from './roster/parts.js';
import type { SourceFile } from './source.js';

export function isInRegisterFolder(path: string, rules: Rules): boolean {
  return posix.dirname(path) === (rules.register.directory || '.');
}

/** A file here that is no page may be what is left of one. */
export function isPlaceOfPage(path: string, rules: Rules): boolean {
  return isInRegisterFolder(path, rules) && !/(?:^|\/)readme\.mdx?$/i.test(path);
}

/** The files in the register's folder or below it that are read. A subfolder's index may be a page that was moved there. */
export function mayHoldPage(path: string, rules: Rules): boolean {
  return isPageFile(path) || (guideNameOf(path) === 'index' && !isInRegisterFolder(path, rules));
}

/** Reads a file that `mayHoldPage`. */
export function parseMarkdown(file: SourceFile, rules: Rules): Page | Stray | undefined {
  const page = parsePage(file);
  if (page && isInRegisterFolder(file.path, rules)) return page;
  // An index often speaks of principals, so it takes a Kind field to show that it is a page.
  if (!page && guideNameOf(file.path)) return undefined;
  const stray = parseStray(file, isPlaceOfPage(file.path, rules));
  return stray && asFormerPage(stray, page);
}

/** Whether a file may be an overlay that the settings do not list. */
export function isNeighbour(path: string, { roster, scopes }: Rules): boolean {
  const isListed = roster.some((settings) => holdsFile(settings, path)) || path === scopes.openapi;
  return (
    !isListed &&
    /\.(?:ya?ml|json)(?:\.(?:gotmpl|tpl|j2))?$/i.test(path) &&
    roster.some((settings) => standsBeside(settings, path))
  );
}

export function sortFiles(markdown: (Page | Stray | undefined)[], others: SourceFile[], rules: Rules): RegisterFiles {
  const guide = (name: string) =>
    others.find(({ path }) => isInRegisterFolder(path, rules) && guideNameOf(path) === name);
  return {
    pages: markdown.flatMap((file) => (file && 'slug' in file ? [file] : [])),
    strays: markdown.flatMap((file) => (file && !('slug' in file) ? [file] : [])),
    rosters: others.filter(({ path }) => rules.roster.some((settings) => holdsFile(settings, path))),
    openapi: others.find(({ path }) => path === rules.scopes.openapi),
    index: guide('index'),
    template: guide('template'),
    neighbours: others.filter(({ path }) => isNeighbour(path, rules)),
  };
}
