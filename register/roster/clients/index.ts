import type { Client, ParsedRoster, RosterFormat } from '../format.js';
import { type Change, editLists } from '../yaml/edit-lists.js';
import type { OutlinedFile } from '../yaml/excerpt.js';
import { readYamlFile } from '../yaml/file.js';
import { deployClients } from './deploy.js';
import { nestedClients } from './nested.js';
import { LocatedClient, readEntries } from './read.js';
import { guessRosters } from './search.js';

function parsed({ files, clients }: { files: OutlinedFile[]; clients: Client[] }): ParsedRoster {
  return { clients, edit: (changes: Change[], trial) => editLists(files, changes, trial) };
}

/** A list or map of clients, each with its scopes, in a Helm values file and its overlays. */
export const clientsFormat: RosterFormat = {
  read(sources, settings) {
    const files = sources.map(readYamlFile);
    return parsed({
      files,
      clients: Array.from(readEntries(files, settings), (entry) => new LocatedClient(entry, files)),
    });
  },
  async readInBackground(sources, settings) {
    const { readOnThread } = await import('./background.js');
    return parsed(await readOnThread(sources, settings));
  },
  deploy: deployClients,
  nestedIn: nestedClients,
  mayHoldRoster: (path, text) => /\.(?:ya?ml|json)$/i.test(path) && /(?:scopes?|authorities)["']?\s*:/i.test(text()),
  search: guessRosters,
};
