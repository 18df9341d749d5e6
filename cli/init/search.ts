import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { indexBy, unique } from '../../register/collections.js';
import { isPageFile, type Page, parsePage } from '../../register/page/page.js';
import type { RosterGuess } from '../../register/roster/format.js';
import { FORMATS } from '../../register/roster/formats.js';
import { PAGE_LIMIT, ROSTER_LIMIT } from '../../register/source.js';
import { readSource } from '../../services/working-folder/files.js';
import { count } from '../terminal.js';
import { type Choices, theOnly } from './choices.js';
import { findRosters } from './rosters.js';

export interface Found {
  branch: string;
  directory: string;
  rosters: RosterGuess[];
  /** Every OpenAPI document found. If there are several, `init` leaves the setting out, since no freeze needs it. */
  openapi: string[];
}

const SKIPPED_FOLDER = /^(?:\..*|node_modules|vendor|dist|build|target|venv)$/;
const OPENAPI = /^\s*\{?\s*["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]\./m;

function filesUnder(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return SKIPPED_FOLDER.test(entry.name) ? [] : filesUnder(root, path);
    return entry.isFile() ? [path] : [];
  });
}

function findRegister(root: string, paths: string[], chosen?: string): [string, Page[]] {
  const pages = (chosen && existsSync(join(root, chosen)) ? filesUnder(root, chosen) : paths)
    .filter((path) => isPageFile(path) && (!chosen || posix.dirname(path) === chosen))
    .flatMap((path) => readSource(root, path, PAGE_LIMIT) ?? [])
    .flatMap((source) => parsePage(source) ?? []);
  const folders = [...indexBy(pages, (page) => [posix.dirname(page.path)])];
  return theOnly(
    folders.filter(([, own]) => own.some((page) => page.owner.text !== '')),
    `register${chosen ? ` in ${chosen}` : ''}`,
    ([folder, own]) => `--register ${folder}  # ${count(own.length, 'page')}`,
    "Run this at the checkout's root, or give --register a folder of pages with Kind and Counterpart owner fields.",
  );
}

/** The remote's default branch, or else a usual name that exists, or else the current one. */
function findBranch(root: string): string {
  const gitFile = (name: string) => {
    const path = join(root, '.git', name);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  };
  const exists = (name: string) => gitFile(`refs/heads/${name}`) || gitFile('packed-refs').includes(`heads/${name}\n`);
  return (
    /origin\/(\S+)/.exec(gitFile('refs/remotes/origin/HEAD'))?.[1] ??
    ['main', 'master'].find(exists) ??
    /refs\/heads\/(\S+)/.exec(gitFile('HEAD'))?.[1] ??
    'main'
  );
}

export function searchCheckout(root: string, choices: Choices): Found {
  const paths = filesUnder(root).sort();
  const [directory, pages] = findRegister(root, paths, choices.register);

  const textOf = (path: string, limit: number) => new TextDecoder().decode(readSource(root, path, limit)?.bytes);
  const openapi = paths.filter((path) => /\.(?:ya?ml|json)$/i.test(path) && OPENAPI.test(textOf(path, 4096)));
  const mayHoldRoster = (path: string) =>
    Object.values(FORMATS).some((format) => format.mayHoldRoster(path, () => textOf(path, ROSTER_LIMIT)));
  const rosterPaths = choices.roster ?? paths.filter((path) => !openapi.includes(path) && mayHoldRoster(path));
  const sources = unique(rosterPaths).flatMap((path) => readSource(root, path, ROSTER_LIMIT) ?? []);

  return {
    branch: findBranch(root),
    directory,
    rosters: findRosters(sources, pages, choices),
    openapi: choices.openapi ? [choices.openapi] : openapi,
  };
}
