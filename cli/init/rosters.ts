import { posix } from 'node:path';
import { LapseError, UsageError } from '../../config/errors.js';
import { shellWord } from '../../config/shell.js';
import { indexBy, unique } from '../../register/collections.js';
import type { Page } from '../../register/page/page.js';
import type { RosterGuess } from '../../register/roster/format.js';
import { FORMATS } from '../../register/roster/formats.js';
import type { SourceFile } from '../../register/source.js';
import { count, printable } from '../terminal.js';
import { type Choices, theOnly } from './choices.js';

/**
 * A possible roster, and the file in which it was found. Only the format `clients` has a `clients` setting. Other
 * formats use that field to mark their part of the file, so that it is not also guessed to be a `clients` roster.
 */
type Guess = RosterGuess & { path: string };

const isGeneric = ({ format }: RosterGuess) => format === 'clients';

function guessesIn(source: SourceFile, listed: Set<string>, choices: Choices): Guess[] {
  const errors: LapseError[] = [];
  const guesses = Object.values(FORMATS).flatMap((format) => {
    try {
      const isWorthIt =
        choices.roster || format.mayHoldRoster(source.path, () => new TextDecoder().decode(source.bytes));
      return isWorthIt ? format.search(source, listed, choices.clients) : [];
    } catch (error) {
      if (!(error instanceof LapseError)) throw error;
      errors.push(error);
      return [];
    }
  });
  // A checkout is full of templates that are not valid YAML, so an error counts only in a file given with --roster.
  if (choices.roster && guesses.length === 0 && errors[0]) throw errors[0];

  const claims = guesses.filter((guess) => !isGeneric(guess)).map(({ clients }) => clients);
  const isClaimed = (place: string) => claims.some((claim) => claim === '.' || `${place}.`.startsWith(`${claim}.`));
  return guesses
    .filter((guess) => !(isGeneric(guess) && isClaimed(guess.clients)))
    .map((guess) => ({ ...guess, clients: isGeneric(guess) ? guess.clients : '', path: source.path }));
}

/**
 * Which of the files given with --roster belong to this format. An overlay may hold too little to show its format, and
 * is then taken to have that of the other files in its folder.
 */
function namedFilesOf({ format }: Guess, all: Guess[], named: string[]): string[] {
  const own = all.filter((guess) => guess.format === format);
  const isBeside = (path: string) => (guess: Guess) => posix.dirname(guess.path) === posix.dirname(path);
  return named.filter((path) => {
    const inFile = all.filter((guess) => guess.path === path);
    const beside = all.filter(isBeside(path));
    const deciding = [inFile, beside].find((guesses) => guesses.length > 0) ?? all.slice(0, 1);
    return deciding.some((guess) => own.includes(guess));
  });
}

const isBase = (path: string) => /^(?:values|base|common|defaults?)\.\w+$/.test(posix.basename(path));
const baseFirst = (a: string, b: string) => Number(isBase(b)) - Number(isBase(a)) || a.length - b.length;

/** Files in one folder with the same settings are one roster, such as a values file and its overlays. */
function rostersOf(guesses: Guess[], { roster: named }: Choices): RosterGuess[] {
  const groups = indexBy(guesses, ({ path, format, clients, audience }) => [
    JSON.stringify([named ? '' : posix.dirname(path), format, clients, audience]),
  ]);
  return [...groups.values()].flatMap((group) => {
    const [best] = group.toSorted((a, b) => b.matches - a.matches);
    if (!best) return [];
    const found = unique(group.flatMap(({ files }) => files)).sort(baseFirst);
    const files = named ? namedFilesOf(best, guesses, named) : found;
    // With a pattern such as `grants/*.json`, each file holds other clients, so add them up. Overlays repeat the same.
    const matches = best.files.includes(best.path) ? best.matches : group.reduce((sum, each) => sum + each.matches, 0);
    return [{ ...best, files, matches }];
  });
}

/**
 * The flags that would choose this roster. --roster must also list the files of `others`, the rosters of other formats.
 */
function flagsFor(roster: RosterGuess, rivals: RosterGuess[], others: RosterGuess[]): string {
  const onlyAudiencesDiffer =
    roster.audience && unique(rivals.map(({ audience }) => audience)).length === rivals.length;
  const files = unique([roster, ...others].flatMap((each) => each.files));
  const flags = [
    onlyAudiencesDiffer ? '' : `--roster ${files.join(' ')}`,
    roster.clients && `--clients ${roster.clients}`,
    roster.audience && `--audience ${shellWord(printable(roster.audience))}`,
  ];
  return `${flags.filter(Boolean).join(' ')}  # holds ${count(roster.matches, 'listed principal')}`;
}

/** One roster of each format that holds listed principals. Two of one format may be copies, so the user chooses. */
export function findRosters(sources: SourceFile[], pages: Page[], choices: Choices): RosterGuess[] {
  const listed = new Set(pages.flatMap((page) => page.listed.map(({ name }) => name)));
  const guesses = sources.flatMap((source) => guessesIn(source, listed, choices));
  if (choices.audience && !guesses.some(({ audience }) => audience === choices.audience)) {
    throw new UsageError(`Found no grant for ${choices.audience}. Give --audience exactly as the grants write it.`);
  }
  const rosters = rostersOf(guesses, choices).filter(
    ({ audience }) => !audience || !choices.audience || audience === choices.audience,
  );
  const matching = rosters.filter(({ matches, audience }) => matches > 0 || (audience && choices.audience));
  const contests = matching.length > 0 ? [...indexBy(matching, ({ format }) => [format]).values()] : [rosters];
  const settled = contests.filter((rivals) => rivals.length === 1).flat();
  return contests
    .map((rivals) =>
      theOnly(
        rivals,
        'roster',
        (roster) => flagsFor(roster, rivals, settled),
        'Give --roster the values file, and --clients the dotted path to the clients in it.',
      ),
    )
    .sort((a, b) => Number(isGeneric(b)) - Number(isGeneric(a)));
}
