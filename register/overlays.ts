import { LapseError } from '../config/errors.js';
import { indexBy, memoize } from './collections.js';
import { idSearch } from './id-search.js';
import { type Register, rosterOf } from './register.js';
import type { Client, RosterSettings } from './roster/format.js';
import { FORMATS } from './roster/formats.js';
import { holdsFile, standsBeside } from './roster/parts.js';
import { namesOf, type Roster, readRosters } from './roster/roster.js';
import { FileError, type SourceFile } from './source.js';

/** Values beside the roster that may hold a principal, and that no freeze edits. */
export interface UnlistedOverlay {
  file: string;
  line(): number;
  /** Empty if they cannot be read. */
  scopes: string[];
  /** They stand inside another file, so listing that file would not help. */
  isNested: boolean;
}

interface Values {
  source: SourceFile;
  isNested: boolean;
}

export function valuesBeside(register: Register, settings: RosterSettings): Values[] {
  const { neighbours = [], rosters } = register.files;
  const unlisted = neighbours.filter(({ path }) => standsBeside(settings, path));
  const { clients, anonymous } = rosterOf(register);
  const withClients = new Set([...clients, ...anonymous].map(({ file }) => file));
  const listed = rosters.filter(({ path }) => holdsFile(settings, path));
  const isRoster = ({ path }: SourceFile) =>
    withClients.has(path) && register.rules.roster.every((each) => holdsFile(each, path) === (each === settings));
  const nested = [...unlisted, ...listed]
    .flatMap((it) => FORMATS[settings.format].nestedIn?.(it, settings, isRoster(it)) ?? [])
    // In a listed file that has clients, the values that are spelt out are the roster itself.
    .filter(({ path, isIndirect }) => isIndirect || !withClients.has(path) || !holdsFile(settings, path));
  return [...unlisted, ...nested].map((source) => ({ source, isNested: !unlisted.includes(source) }));
}

const neighboursOf = memoize((register: Register) => {
  const readable: (Values & { roster: Roster })[] = [];
  const broken: Values[] = [];
  for (const settings of register.rules.roster) {
    for (const values of valuesBeside(register, settings)) {
      const { source } = values;
      const others = register.files.rosters.filter(({ path }) => path !== source.path);
      const read = (files: string[]) => readRosters([...others, source], [{ ...settings, files }]);
      try {
        const alone = read([source.path]);
        // An overlay's map entry need not repeat its id, which only the listed files then give.
        readable.push({ ...values, roster: settings.id ? read([...settings.files, source.path]) : alone });
      } catch (error) {
        if (error instanceof FileError) broken.push(values);
        else if (!(error instanceof LapseError)) throw error;
      }
    }
  }
  return { readable, searchBroken: idSearch(broken, ({ source }) => new TextDecoder().decode(source.bytes)) };
});

export function clientsBeside(register: Register): Client[] {
  return neighboursOf(register).readable.flatMap(({ source, roster }) =>
    [...roster.clients, ...roster.anonymous].filter(({ file }) => file === source.path),
  );
}

export const isInBrokenOverlay = (register: Register, id: string): boolean =>
  neighboursOf(register).searchBroken(id).length > 0;

/** One for each file. */
export function unlistedOverlaysOf(register: Register, principal: string): UnlistedOverlay[] {
  const { readable, searchBroken } = neighboursOf(register);
  const names = namesOf(rosterOf(register), principal);
  const entries = [
    ...readable.flatMap(({ source, isNested, roster }) =>
      [...names.flatMap((name) => roster.byId.get(name) ?? []), ...roster.anonymous]
        .filter(({ file }) => file === source.path)
        .map((client) => ({ client, isNested })),
    ),
    ...rosterOf(register).unlisted.flatMap((client) =>
      names.includes(client.id) ? [{ client, isNested: false }] : [],
    ),
  ];
  const found: UnlistedOverlay[] = [
    ...entries.map(({ client, isNested }) => {
      const scopes = client.lists.flatMap((list) => list.scopes ?? []);
      return { file: client.file, line: () => client.line(), scopes, isNested };
    }),
    ...names
      .flatMap((name) => searchBroken(name))
      .map(({ source, isNested }) => ({ file: source.path, line: () => 1, scopes: [], isNested })),
  ];
  return [...indexBy(found, ({ file }) => [file]).values()].flatMap((same) =>
    same.slice(0, 1).map((first) => ({ ...first, scopes: same.flatMap(({ scopes }) => scopes) })),
  );
}
