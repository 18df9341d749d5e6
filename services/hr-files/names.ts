/** What a row calls its person. */
import { unique } from '../../register/collections.js';
import { firstNameFirst, withoutEmails } from '../../register/person.js';
import { type Columns, lettersOf } from './columns.js';
import type { Entry } from './types.js';
import { tidy } from './values.js';

const NOTE = /\s*[([][^()[\]]*[)\]]/g;
const EVERYDAY_NAME = /^(?:preferred(?:first|full)?name|nickname|knownas)$/;
const LONGEST_NAME = 100;

export interface Names {
  name?: string;
  /** Such as the display name `Bill Smith`, beside William and Smith. */
  otherNames: string[];
  /** A note such as `(admin)` stands beside the name. */
  mayBeSecondAccount: boolean;
}

export function nameReader(headings: string[], columns: Columns): (cells: Entry['cells']) => Names {
  const everyday = headings.filter((heading) => EVERYDAY_NAME.test(lettersOf(heading)));
  return (cells) => {
    const textsUnder = (own: string[] = []) => own.flatMap((heading) => withoutAddress(tidy(cells.get(heading))) ?? []);
    const [typed, firsts, lasts] = [
      textsUnder(columns.name),
      textsUnder(columns.firstName),
      textsUnder(columns.lastName),
    ];
    const whole = typed.map((text) => firstNameFirst(text.replace(NOTE, '')));
    const name = fullName(whole[0], firsts[0], lasts[0], columns)?.replace(NOTE, '').trim();

    const surname = name?.split(' ').at(-1) ?? '';
    const preferred = textsUnder(everyday).map((text) => (text.includes(' ') ? text : `${text} ${surname}`));
    // Drop what follows a dash, as in `Mara Holm - dismissed`. It is a note, and may say why somebody left.
    const others = [...whole, ...preferred].map((text) =>
      text
        .replace(NOTE, '')
        .replace(/\s[-–—|].*/, '')
        .trim(),
    );
    const notes = [...typed, ...firsts, ...lasts].flatMap((text) => text.match(NOTE) ?? []);
    return {
      name,
      otherNames: unique(others).filter((it) => it !== name && it.includes(' ') && it.length <= LONGEST_NAME),
      // Workday writes `Mara Holm (Terminated)` for a person's only account, so that note does not count.
      mayBeSecondAccount: notes.some((note) => !/terminated/i.test(note)),
    };
  };
}

const withoutAddress = (text?: string) =>
  text?.includes('@') ? tidy(withoutEmails(text).replace(/[<([]\s*[>)\]]/g, '')) : text;

function fullName(name: string | undefined, first: string | undefined, last: string | undefined, columns: Columns) {
  if (first && last) return `${first} ${last}`;
  // A column headed `Employee` may hold a number.
  if (!name || !/\p{L}/u.test(name)) return undefined;
  // Beside `Surname` alone, `Name` is the first name.
  return last && !columns.firstName && !name.endsWith(last) ? `${name} ${last}` : name;
}
