/**
 * Which parts of the ledger are saved in the repository. Anybody who can read the repository can read them, for ever.
 */

import type { Person } from '../register/facts.js';
import { matchPerson, personKeys } from '../register/person.js';
import { addressOf, readerOf } from './audience.js';
import { checkOf } from './departures.js';
import type { Fact } from './facts.js';
import type { Ledger } from './ledger.js';
import { namedAlike, withLinkedIdentifiers } from './people.js';
import { REVIEWS } from './reviews.js';

const PRIVATE: Fact['type'][] = ['note', 'answer', 'invited', 'turnedDown', 'withheld'];

/** The fact without its private details. Undefined if only Temporal may hold it. */
export function publicCopy(ledger: Ledger, fact: Fact): Fact | undefined {
  if (PRIVATE.includes(fact.type)) return undefined;
  if (fact.type === 'sent') return fact.page === REVIEWS ? undefined : withoutPrivateAddress(ledger, fact);
  if (fact.type !== 'notice' || fact.redacted) return fact;

  const { person, source, manager, ...rest } = fact;
  const linked = withLinkedIdentifiers({ ledger }, person);
  const shown = new Set(
    namedAlike({ ledger }, linked)
      .filter((other) => matchPerson(other, linked))
      .flatMap(shownKeys),
  );
  const ifShown = (identifier: keyof Person, value?: string) =>
    value && shown.has(personKeys({ [identifier]: value })[0] ?? '') ? value : undefined;
  const [email, ...aliases] = [person.email, ...(person.aliases ?? [])].flatMap(
    (address) => ifShown('email', address) ?? [],
  );
  const kept = { name: ifShown('name', person.name), email, github: ifShown('github', person.github) };
  // Keep a notice out if the register shows none of its identifiers. The exception is a possible match that the squad
  // confirmed, because that page's clock needs the notice's dates.
  if (!Object.values(kept).some(Boolean) && ledger.binding(fact.id).length === 0) return undefined;
  const check = (identifier: 'email' | 'github') =>
    person[identifier] && !kept[identifier] ? checkOf(fact.id, identifier, person[identifier]) : undefined;
  return {
    ...rest,
    // For an owner's own answer, `by` is the owner, and may be an address that the page does not show.
    by: fact.feed === 'answer' ? undefined : fact.by,
    person: { ...kept, ...(aliases.length > 0 && { aliases }), hasNamesake: person.hasNamesake },
    withheld: { email: check('email'), github: check('github') },
    redacted: true,
  };
}

/** A manager's address is never shown, and a mover's only if a page has shown it. */
function withoutPrivateAddress(ledger: Ledger, sent: Fact<'sent'>): Fact<'sent'> {
  const reader = readerOf(sent.to);
  const person = { email: addressOf(sent.to) };
  const isShown = () => namedAlike({ ledger }, person).some(({ email }) => matchPerson({ email }, person));
  const isPrivate = reader === 'person' || (reader === 'mover' && !isShown());
  return isPrivate ? { ...sent, to: `${reader}:`, thread: undefined, redacted: true } : sent;
}

/** `personKeys` also guesses a name from an address, which the register does not show. */
function shownKeys(person: Person): string[] {
  return personKeys(person).filter((key) => person.name || !key.startsWith('name:'));
}
