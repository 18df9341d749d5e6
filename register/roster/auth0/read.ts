import { UsageError } from '../../../config/errors.js';
import { indexBy } from '../../collections.js';
import type { Client, ScopeList } from '../format.js';
import { isCiphertext } from '../sops.js';
import type { LocatedList } from '../yaml/edit-lists.js';
import { lineOf } from '../yaml/file.js';
import { GRANTS_KEY, type GrantsFile } from './grants.js';
import { unmaskKeywords } from './keywords.js';

export interface GrantList extends ScopeList {
  /** The same list, as it stands in the masked text. */
  masked: LocatedList;
}

const USERS_NEED_NO_GRANT =
  "Auth0 lets a client ask for any scope on a user's behalf, unless the API's user policy is require_client_grant or deny_all, and no file in roster.files shows that.";

/** An encrypted audience may be ours. */
const grantsFor = ({ grants }: GrantsFile, audience: string) =>
  grants.filter((grant) => grant.audience === audience || isCiphertext(grant.audience));

/**
 * Whether users' tokens are limited to the grant. A file that defines its own APIs decides that. Otherwise every one
 * of `apiFiles` that defines this API must say so.
 */
function bindsUsers(file: GrantsFile, apiFiles: GrantsFile[], audience: string): boolean {
  const apis = (file.apis.length > 0 ? [file] : apiFiles).flatMap((it) =>
    it.apis.filter((api) => api.audience === audience),
  );
  return apis.length > 0 && apis.every((api) => api.bindsUsers);
}

function clientsIn(file: GrantsFile, apiFiles: GrantsFile[], audience: string): Client[] {
  const ours = grantsFor(file, audience);
  const alike = indexBy(ours, ({ client, subject }) => [JSON.stringify([client, subject])]);
  return [...alike.values()].flatMap((same) =>
    same.flatMap(({ client, subject, path, scopes, allowsAll, partly }, index) => {
      if (!client) return [];
      const namesake = same.length > 1 ? `entry ${index + 1} of ${same.length}: ` : '';
      const place = { file: file.path, at: `${namesake}${subject} grant for ${audience}` };
      const masked = { ...place, scopes, holder: path.slice(0, -1), key: path.at(-1) ?? 0, inner: ['scope'] };
      const list: GrantList = { ...place, scopes: scopes?.map(unmaskKeywords), alwaysNamed: true, masked };
      if (partly) list.partly = partly;
      if (allowsAll) list.unread = { cause: 'allow_all_scopes gives the grant every scope of the API' };
      const loophole = subject === 'user' && !bindsUsers(file, apiFiles, audience) ? USERS_NEED_NO_GRANT : undefined;
      return [{ id: client, otherIds: [], file: file.path, line: () => lineOf(file, path), lists: [list], loophole }];
    }),
  );
}

/**
 * A file that holds no grants is a UsageError. A FileError would make a valid but unrelated file beside the roster
 * count as a broken overlay.
 */
export function readClients(files: GrantsFile[], audience: string): Client[] {
  const stranger = files.find(({ form }) => !form);
  if (stranger) {
    throw new UsageError(
      `${stranger.path}:1: The file has no ${GRANTS_KEY}, nor is it one grant with a client_id and an audience. Correct roster.files in lapse.yaml.`,
    );
  }
  const [first] = files;
  if (first && !files.some((file) => grantsFor(file, audience).length > 0)) {
    const line = lineOf(first, [0, first.form === 'tenant' ? GRANTS_KEY : 'audience']);
    throw new UsageError(
      `${first.path}:${line}: No grant in the roster is for ${audience}. Write roster.audience in lapse.yaml exactly as the grants do, with any ##KEYWORD##.`,
    );
  }
  const apiFiles = files.filter(({ apis, grants }) => apis.length > 0 && grants.length === 0);
  return files.flatMap((file) => clientsIn(file, apiFiles, audience));
}
