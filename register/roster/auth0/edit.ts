import type { FileEdit } from '../../facts.js';
import type { ListChange, Obstacle } from '../format.js';
import { editLists, pathToList } from '../yaml/edit-lists.js';
import { lineOf } from '../yaml/file.js';
import type { GrantsFile } from './grants.js';
import { unmaskKeywords } from './keywords.js';
import type { GrantList } from './read.js';

export type GrantChange = ListChange & { list: GrantList };

function isJson(text: string): boolean {
  try {
    // Any value will do for a keyword, in a string or out.
    JSON.parse(text.replace(/(##|@@)[\w.-]+\1/g, '0').trim());
    return true;
  } catch {
    return false;
  }
}

export function editGrants(files: GrantsFile[], changes: GrantChange[], trial: boolean): FileEdit[] | Obstacle {
  const inMaskedText = changes.map(({ principal, list: { scopes = [], masked }, wanted }) => ({
    principal,
    list: masked,
    wanted: wanted.map((scope) => masked.scopes?.[scopes.indexOf(scope)] ?? scope),
  }));
  const made = editLists(files, inMaskedText, trial);
  if (!Array.isArray(made)) return made;

  const edits = made.map(({ path, before = '', content }) => ({
    path,
    before: unmaskKeywords(before),
    content: unmaskKeywords(content),
  }));
  // The edit was checked as YAML, which forgives more than JSON does.
  const broken = edits.find(({ before, content }) => isJson(before) && !isJson(content));
  const file = files.find(({ path }) => path === broken?.path);
  if (!file) return edits;
  const change = inMaskedText.find(({ list }) => list.file === file.path);
  const line = lineOf(file, change ? pathToList(change.list) : []);
  return { file: file.path, line, cause: 'no edit was found that leaves the file valid JSON' };
}
