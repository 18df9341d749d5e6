import { memoize } from '../../collections.js';
import { FileError, ROSTER_LIMIT, type SourceFile, textOf } from '../../source.js';
import type { ScopeList } from '../format.js';
import { partlyRead, scopesIn } from '../scopes.js';
import { isMapping, loadWithStandardMerges, type Path, valueAt } from '../yaml/data.js';
import type { OutlinedFile } from '../yaml/excerpt.js';
import { lineOf } from '../yaml/file.js';
import { loadOutlined } from '../yaml/outline.js';
import { maskKeywords, unmaskKeywords } from './keywords.js';

export const GRANTS_KEY = 'clientGrants';

export interface Grant {
  path: Path;
  /** A default grant for third parties names no client. */
  client?: string;
  audience?: string;
  subject: string;
  /** With keywords masked. Undefined if the file does not spell out what the grant allows. */
  scopes?: string[];
  allowsAll: boolean;
  partly?: ScopeList['partly'];
}

/** Its text has the keywords masked. */
export interface GrantsFile extends OutlinedFile {
  /** A tenant lists grants, and the directory form has a file for each grant or API. Undefined for any other file. */
  form?: 'tenant' | 'directory';
  grants: Grant[];
  /** The APIs that the file defines, each with whether users' tokens are limited to a client's grant. */
  apis: { audience: string; bindsUsers: boolean }[];
}

function grantOf(entry: unknown, path: Path): Grant {
  const textAt = (key: string) => {
    const value = valueAt(entry, key);
    return typeof value === 'string' ? unmaskKeywords(value) : undefined;
  };
  const scope = valueAt(entry, 'scope');
  const allowsAll = !/^false$/i.test(textAt('allow_all_scopes') ?? 'false');
  const listed = Array.isArray(scope) && !allowsAll ? scopesIn(scope) : undefined;
  // An @@KEYWORD@@ brings its own quotes, so a restore could not write it back as a string.
  const scopes = listed?.some((each) => unmaskKeywords(each).includes('@@')) ? undefined : listed;
  return {
    path,
    client: textAt('client_id'),
    audience: textAt('audience'),
    subject: textAt('subject_type') ?? 'client',
    allowsAll,
    scopes,
    partly: scopes ? undefined : partlyRead([scope ?? [], { allowsAll }].flat()),
  };
}

function apisIn(document: unknown): GrantsFile['apis'] {
  return [valueAt(document, 'resourceServers') ?? document].flat().flatMap((api) => {
    const identifier = valueAt(api, 'identifier');
    const policy = valueAt(api, 'subject_type_authorization', 'user', 'policy');
    const bindsUsers = policy === 'require_client_grant' || policy === 'deny_all';
    return typeof identifier === 'string' ? [{ audience: unmaskKeywords(identifier), bindsUsers }] : [];
  });
}

export const readGrantsFile = memoize((source: SourceFile): GrantsFile => {
  const text = maskKeywords(textOf(source, ROSTER_LIMIT));
  const { documents, outline } = loadOutlined(source.path, text);
  const document = text.includes('<<') ? loadWithStandardMerges(text) : documents[0];
  const file = { path: source.path, text, outline, apis: apisIn(document) };
  const listed = valueAt(document, GRANTS_KEY);

  if (listed === undefined) {
    const grant = grantOf(document, [0]);
    if (grant.audience && (grant.client || valueAt(document, 'default_for'))) {
      return { ...file, form: 'directory', grants: [grant] };
    }
    // The deploy tool skips a file that holds only `{}`.
    const isEmpty = isMapping(document) && Object.keys(document).length === 0;
    return { ...file, form: isEmpty || file.apis.length > 0 ? 'directory' : undefined, grants: [] };
  }
  if (documents.slice(1).some(Boolean)) {
    throw new FileError(file.path, lineOf(file, [1]), 'The file has a second YAML document.', 'Join them into one.');
  }
  if (listed !== null && !Array.isArray(listed)) {
    const line = lineOf(file, [0, GRANTS_KEY]);
    throw new FileError(file.path, line, `${GRANTS_KEY} is not a list.`, 'Write the grants out as a list.');
  }
  const grants = (listed ?? []).map((entry, index) => grantOf(entry, [0, GRANTS_KEY, index]));
  return { ...file, form: 'tenant', grants };
});
