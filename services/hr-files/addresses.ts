/** Which addresses in a row are the person's. */
import { LapseError } from '../../config/errors.js';
import { unique } from '../../register/collections.js';
import { type Columns, lettersOf, unusedHeadings } from './columns.js';
import type { Entry, Table } from './types.js';
import { cellEmails, quoted, tidy } from './values.js';

/** Such as `proxyAddresses` or `Secondary email`. Every word must fit, so `Secondary approver email` does not. */
const FURTHER_ADDRESSES =
  /^(?:profile|user|employee|work|original|preferred|sso|okta|onpremises|noneditable|alias(?:es)?|proxy|alternat(?:iv)?e|second(?:ary)?|other|additional|previous|former|old|legacy|personal|home|private|e?mails?|address(?:es)?|smtp|upn|principal|login|signin|name|id|value|\d)+$/;
const SOMEBODY_ELSES = /manager|supervisor|reportsto|emergency/;
/** A cell with more words than this beside its addresses is a note that mentions one, and not an address. */
const WORDS_BESIDE_AN_ADDRESS = 4;
const MOST_ALIASES = 50;

const REMEDY = 'Name it as peopleFiles.columns.email in lapse.yaml, or remove it if the addresses are not theirs.';

interface Addresses {
  email?: string;
  aliases?: string[];
  /**
   * The further addresses of a second account, such as `Mara Holm (admin)`. They may be those of a person who is still
   * here.
   */
  doubtful?: string[];
  /** Why the row cannot be trusted to name its person. */
  fault?: string;
}

export type AddressReader = (cells: Entry['cells'], mayBeSecondAccount: boolean) => Addresses;

function isAddress(cell = ''): boolean {
  const count = cell.includes('@') ? cellEmails(cell).length : 0;
  return count > 0 && cell.split(/\s+/).length <= count + WORDS_BESIDE_AN_ADDRESS;
}

/** As in `tim@example.com (forward to mara@example.com)`. */
function hasAddressInNote(cell = ''): boolean {
  return (
    /@.*@/s.test(cell) &&
    new Set(cellEmails(cell)).size > 1 &&
    cell.split(/\s+/).some((word) => /^\W*\p{L}+\W*$/u.test(word))
  );
}

/** Throws if the file has addresses, but under no known heading. Matching by name instead could hit a namesake. */
export function addressReader(name: string, table: Table, columns: Columns): AddressReader {
  const unused = unusedHeadings(table.headings, columns).filter((heading) => !SOMEBODY_ELSES.test(lettersOf(heading)));
  const others = unused.filter((heading) => FURTHER_ADDRESSES.test(lettersOf(heading)));
  const unknown = unused.filter((heading) => !others.includes(heading));
  // A column such as `User name` may hold a name or an address.
  const main = [...(columns.email ?? []), ...(columns.signIn ?? []), ...(columns.name ?? [])];

  const addressesUnder = (headings: string[], cells: Entry['cells']) =>
    headings.flatMap((heading) =>
      cells.get(heading)?.includes('@') ? cellEmails(tidy(cells.get(heading)) ?? '') : [],
    );

  if (!table.entries.some(({ cells }) => addressesUnder(main, cells).length > 0)) {
    const stray = unused.find((heading) => table.entries.some(({ cells }) => isAddress(cells.get(heading))));
    if (stray !== undefined)
      throw new LapseError(
        `${name} has addresses under ${quoted(stray)}, which is not known as the heading of a work email. ${REMEDY}`,
      );
  }

  return (cells, mayBeSecondAccount) => {
    const [email] = addressesUnder(main, cells);
    const further = (headings: string[]) =>
      unique(addressesUnder(headings, cells))
        .filter((it) => it !== email)
        .slice(0, MOST_ALIASES);
    const aliases = further(mayBeSecondAccount ? main : [...main, ...others]);
    const found = {
      email,
      aliases: aliases.length > 0 ? aliases : undefined,
      doubtful: mayBeSecondAccount ? further(others) : [],
    };
    const annotated = columns.email?.find((heading) => hasAddressInNote(cells.get(heading)));
    if (annotated)
      return { email, fault: `${quoted(annotated)} has a note with another address. Keep their own alone.` };
    if (email) return found;
    const garbled = columns.email?.find((heading) => tidy(cells.get(heading)));
    if (garbled) return { ...found, fault: `${quoted(garbled)} holds no email address. Write it as dana@example.com.` };
    const stray = unknown.find((heading) => isAddress(cells.get(heading)));
    return stray === undefined ? found : { ...found, fault: `Its only address is under ${quoted(stray)}. ${REMEDY}` };
  };
}
