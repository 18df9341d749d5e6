import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { markKey } from '../register/page/rename.js';
import { personKeys } from '../register/person.js';
import { type Fact, only, type PageFact } from './facts.js';

/**
 * A set of facts, indexed so that looking up one page or person does not read the rest. Facts are added, and never
 * removed.
 */
export class Ledger {
  readonly #byId = new Map<string, Fact>();
  readonly #byLabel = new Map<string, Set<string>>();
  readonly #people = new Map<string, Map<string, Person>>();
  readonly #base?: Ledger;

  constructor(facts: Iterable<Fact> = [], base?: Ledger) {
    this.#base = base;
    this.add(facts);
  }

  /** Merges by id. Adding the same facts twice, or in another order, gives the same ledger. */
  add(facts: Iterable<Fact>): void {
    for (const fact of facts) {
      if (!this.lacks(fact)) continue;
      this.#byId.set(fact.id, fact);
      for (const label of labelsOf(fact))
        this.#byLabel.set(label, (this.#byLabel.get(label) ?? new Set()).add(fact.id));
      for (const person of fact.type === 'seen' || fact.type === 'claim' ? fact.people : []) {
        for (const key of personKeys(person))
          this.#people.set(key, (this.#people.get(key) ?? new Map()).set(JSON.stringify(person), person));
      }
    }
  }

  /** A ledger with these facts too. This one stays as it is. */
  with(facts: Fact[]): Ledger {
    return new Ledger(facts, this);
  }

  lacks(fact: Fact): boolean {
    const held = this.get(fact.id);
    return !held || (held !== fact && isBetterCopy(fact, held));
  }

  get(id: string): Fact | undefined {
    return this.#byId.get(id) ?? this.#base?.get(id);
  }

  notice(id: string): Fact<'notice'> | undefined {
    const fact = this.get(id);
    return fact?.type === 'notice' ? fact : undefined;
  }

  all(): Fact[] {
    return [...(this.#base?.all() ?? []).filter(({ id }) => !this.#byId.has(id)), ...this.#byId.values()];
  }

  ofPage(key: string): PageFact[] {
    return (this.#under(`page ${key}`) as PageFact[]).sort((a, b) => a.n - b.n);
  }

  sentFor(key: string): Fact<'sent'>[] {
    return only(this.#under(`sent ${key}`), 'sent');
  }

  /** Every sighting of a page under this slug, whichever page that was. */
  seenAt(slug: string): Fact<'seen'>[] {
    return only(this.#under(`slug ${slug}`), 'seen');
  }

  seenLike(mark: NonNullable<Fact<'seen'>['mark']>): Fact<'seen'>[] {
    return only(this.#under(`mark ${markKey(mark)}`), 'seen');
  }

  /** The sightings and claims that share a name, an address or a handle with the person. */
  mentioning(person: Person): Fact<'seen' | 'claim'>[] {
    return only(this.#under(...personKeys(person)), 'seen', 'claim');
  }

  /** Every owner and claimant, past or present, who has this key. `personKeys` gives a person's keys. */
  named(key: string): Person[] {
    return [...(this.#base?.named(key) ?? []), ...(this.#people.get(key)?.values() ?? [])];
  }

  noticesOf(person: Person): Fact<'notice'>[] {
    return only(this.#under(...personKeys(person).map((key) => `notice ${key}`)), 'notice');
  }

  /** The facts that take back, or take the place of, the fact or the page key that is given. */
  undoing(id: string): Fact[] {
    return this.#under(`undoes ${id}`);
  }

  /** The `left` facts that rest on this notice, on any page. */
  binding(notice: string): Fact<'left'>[] {
    return only(this.#under(`binds ${notice}`), 'left');
  }

  /** The notices that started clocks, and were not sent with `--confirm`. */
  unconfirmed(): Fact<'notice'>[] {
    return only(this.#under('unconfirmed'), 'notice');
  }

  ofType<Type extends 'seen' | Exclude<Fact, { page: string }>['type']>(type: Type): Fact<Type>[] {
    return only(this.#under(type), type);
  }

  #ids(label: string): string[] {
    return [...(this.#base ? this.#base.#ids(label) : []), ...(this.#byLabel.get(label) ?? [])];
  }

  /** Oldest first. */
  #under(...labels: string[]): Fact[] {
    return unique(labels.flatMap((label) => this.#ids(label)))
      .flatMap((id) => this.get(id) ?? [])
      .sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
  }
}

function labelsOf(fact: Fact): string[] {
  switch (fact.type) {
    case 'notice':
      return [
        'notice',
        ...personKeys(fact.person).map((key) => `notice ${key}`),
        ...(fact.unconfirmed ? ['unconfirmed'] : []),
      ];
    case 'sent':
      return [`sent ${fact.page}`];
    case 'claim':
      return [`page ${fact.page}`, ...fact.people.flatMap(personKeys)];
    case 'left':
      return [`page ${fact.page}`, `binds ${fact.notice}`];
    case 'cancel':
      return [`page ${fact.page}`, ...fact.takesBack.map((id) => `undoes ${id}`)];
    case 'seen':
      return [
        'seen',
        `page ${fact.page}`,
        `slug ${fact.slug}`,
        ...(fact.mark ? [`mark ${markKey(fact.mark)}`] : []),
        ...(fact.replaces ? [`undoes ${fact.replaces}`] : []),
        ...fact.people.flatMap(personKeys),
      ];
    default:
      return ['page' in fact ? `page ${fact.page}` : fact.type];
  }
}

/**
 * Two copies of a fact differ if one is redacted, or if two Temporal servers each recorded it. Keep the fuller copy, or
 * else the earlier.
 */
function isBetterCopy(copy: Fact, held: Fact): boolean {
  const identifiers = (fact: Fact) =>
    fact.type === 'notice' ? Object.values(fact.person).flat().filter(Boolean).length : 0;
  const order =
    Number(!copy.redacted) - Number(!held.redacted) || identifiers(copy) - identifiers(held) || held.at - copy.at;
  return order > 0;
}
