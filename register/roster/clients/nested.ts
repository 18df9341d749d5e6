import type { SourceFile } from '../../source.js';
import { type RosterSettings, UNKNOWN_ID } from '../format.js';
import type { Mapping } from '../yaml/data.js';
import { nestedValues } from '../yaml/nested.js';

/** Only the last key of the path must fit, since either file may be the one that wraps its values in further keys. */
export function nestedClients(source: SourceFile, { clients }: RosterSettings): SourceFile[] {
  const key = clients.split('.').at(-1) || 'values';
  return nestedValues(source, [key], (map) => {
    const holder = typeof map[key] === 'object' ? map[key] : setByPath(map, clients);
    return holder && { [clients]: holder };
  });
}

/** A value set as `helm --set` does, such as Argo CD's `{name: "oauth.clients[0].scopes[1]", value: …}`. */
function setByPath({ name, targetPath = name }: Mapping, clients: string): Mapping | undefined {
  if (typeof targetPath !== 'string' || !targetPath.startsWith(clients)) return undefined;
  const [setsScopes, id = UNKNOWN_ID] =
    /^(?:\.([^.[]+)|\[\d+\])\..*scope|^$/i.exec(targetPath.slice(clients.length)) ?? [];
  return setsScopes === undefined ? undefined : { [id]: { scopes: {} } };
}
