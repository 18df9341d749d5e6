/** A leaver form's export also records whoever filled it in, who is often the leaver's manager. */
import { LapseError } from '../../config/errors.js';
import { findColumns, lettersOf, unusedHeadings } from './columns.js';
import type { PeopleOptions, Table } from './types.js';
import { quoted } from './values.js';

const FORM_HEADING = /^(?:timestamp|completiontime|submitted\w*)$/;
const LEAVERS_ADDRESS_HEADING = /^(?:leaver|employee)s?email(?:address)?$/;
const PLAIN_ADDRESS_HEADING = /^(?:email(?:address)?|username)$/;
const TIMESTAMP = /\d[-/.]\d.* \d\d?:\d\d/;

/**
 * The columns about whoever filled in the form. They are found by position, since headings are translated: an export
 * begins with the time of sending and the sender's address. Microsoft Forms has two times, an address and a name.
 */
function submitterHeadings({ headings, entries }: Table, configured: PeopleOptions['columns']): string[] {
  const holds = (heading: string, pattern: RegExp) =>
    entries.some(({ cells }) => pattern.test(cells.get(heading) ?? ''));
  const address = headings.find((heading) => PLAIN_ADDRESS_HEADING.test(lettersOf(heading)) && holds(heading, /@/));
  if (address === undefined || lettersOf(configured.email ?? '') === lettersOf(address)) return [];

  const at = headings.indexOf(address);
  const unused = unusedHeadings(headings, findColumns(headings, configured));
  const isTime = (heading = '') => at <= 3 && unused.includes(heading) && holds(heading, TIMESTAMP);
  const has = (pattern: RegExp) => headings.some((heading) => pattern.test(lettersOf(heading)));
  const isSecondEmail = lettersOf(address) !== 'username' && has(LEAVERS_ADDRESS_HEADING);
  if (!isTime(headings[at - 1]) && !has(FORM_HEADING) && !isSecondEmail) return [];
  const next = headings[at + 1] ?? '';
  const isMicrosofts = isTime(headings[at - 2]) || lettersOf(headings[at - 1] ?? '') === 'completiontime';
  return isMicrosofts && lettersOf(next) === 'name' ? [address, next] : [address];
}

/** Throws if no other column holds an address, since the form may then be one that leavers fill in themselves. */
export function withoutSubmitter(name: string, table: Table, configured: PeopleOptions['columns']): Table {
  const submitters = submitterHeadings(table, configured);
  if (submitters[0] === undefined) return table;
  const headings = table.headings.filter((heading) => !submitters.includes(heading));
  const { email, signIn } = findColumns(headings, configured);
  if (email ?? signIn) return { ...table, headings };
  throw new LapseError(
    `${name} looks like a form's answers, so ${quoted(submitters[0])} may be whoever filled it in. ` +
      "Name the column of the leaver's address as peopleFiles.columns.email in lapse.yaml, or remove that one.",
  );
}
