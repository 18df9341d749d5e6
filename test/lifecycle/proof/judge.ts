/** What must hold after every event. */
import { isDeepStrictEqual } from 'node:util';
import { Ledger } from '../../../lifecycle/ledger.js';
import {
  apply,
  type Event,
  isFreezeOpen,
  isUnownedByLapse,
  type Model,
  modelOf,
  mustRun,
  type PageId,
} from './oracle.js';
import { happen, look, type Product, productOf, proposed, saved, scopesIn } from './product.js';

export const START = Date.parse('2027-03-01T12:00:00Z');
const RUNNING = ['counting', 'due', 'proposed'];

export interface Story {
  model: Model;
  product: Product;
  events: Event[];
  owners: string[][];
}

export const begin = (a: string[], b: string[]): Story => ({
  model: modelOf(START, a, b),
  product: productOf(START, a, b),
  events: [],
  owners: [a, b],
});

/** The story with one more event. Throws, with the whole story, if a rule is broken. */
export function next(story: Story, event: Event, { isThorough = false } = {}): Story {
  const model = apply(story.model, event);
  const product = happen(story.product, event, isThorough ? 2 : 1);
  const events = [...story.events, event];
  const must = (holds: unknown, rule: string) => {
    if (!holds)
      throw new Error(
        `${rule}. Owners ${JSON.stringify(story.owners)}, then: ${events.map((it) => Object.values(it).join(' ')).join('; ')}`,
      );
  };

  if (event.is === 'claim')
    must((product.answer?.result === 'refused') === model.isRefused, 'Only a leaver is refused a claim');
  if (event.is === 'restore')
    must(Object.values(scopesIn(product.roster)).every(isAtMostWhatItHad), 'A restore grants no more than was taken');
  const held = scopesIn(product.roster);
  const views = { a: look(product, 'a'), b: look(product, 'b') };
  const pageIds = ['a', 'b'] as PageId[];
  const isSharedUnowned =
    pageIds.every((id) => model.pages[id].isDeleted || isUnownedByLapse(model.pages[id])) &&
    held.shared.includes('vans:write');

  for (const id of pageIds) {
    const [page, view, other] = [model.pages[id], views[id], model.pages[id === 'a' ? 'b' : 'a']];
    const runs = RUNNING.includes(view.state ?? '');
    // Either page may speak for the shared client, so the oracle takes the product's choice.
    if (view.refreeze && page.second !== 'open' && isSharedUnowned && isUnownedByLapse(page))
      Object.assign(page, { second: 'open', clock: runs ? { least: 0 } : undefined });
    if (page.second === 'open' && !view.refreeze && !page.isDeleted) {
      must(!isSharedUnowned, 'A shared client that no owned page lists is frozen');
      Object.assign(page, { second: undefined, clock: page.hand && page.clock });
    }
    must(runs === mustRun(model, page), `${id} is ${view.state}, and its clock must ${runs ? 'not run' : 'run'}`);
    must(
      (view.state === 'claiming') === Boolean(page.claimant),
      `${id} is ${view.state}, and its claimant is ${page.claimant}`,
    );
    must(!view.hasNews, `${id} comes to rest`);
    if (runs && page.clock) {
      const deadline = view.clock?.deadline ?? 0;
      const day = (at: number) => ((at - START) / 86_400_000).toFixed(3);
      must(
        deadline >= page.clock.least,
        `No freeze comes as a surprise: ${id} ends on day ${day(deadline)}, before ${day(page.clock.least)}`,
      );
      page.clock.exact ??= deadline;
      must(
        Math.abs(deadline - page.clock.exact) < 1000,
        `The deadline of ${id} is day ${day(page.clock.exact)}, and not ${day(deadline)}`,
      );
      Object.assign(page.clock, {
        exact: deadline,
        startedAt: view.clock?.startedAt,
        setAt: page.clock.setAt ?? model.now,
      });
    }
    must(
      view.state !== 'frozen' || [id, 'shared'].some((client) => !held[client].includes('vans:write')),
      `${id} is called frozen`,
    );

    const files = page.isDeleted ? undefined : proposed(product, id);
    must(
      Boolean(files) === (Boolean(page.claimant) || isFreezeOpen(model, page)),
      `${id} has a proposal only for a claim, or once its clock has run out`,
    );
    for (const [client, scopes] of Object.entries(files ? scopesIn(files.roster) : {})) {
      const loses = held[client].some((scope) => !scopes.includes(scope));
      const mayLose =
        !page.claimant && (client === id || (client === 'shared' && (other.isDeleted || isUnownedByLapse(other))));
      must(scopes.includes('vans:read') && (!loses || mayLose), `The proposal of ${id} takes nothing from ${client}`);
      const gains = scopes.some((scope) => !held[client].includes(scope));
      must(
        isAtMostWhatItHad(scopes) && (!gains || (page.claimant && [id, 'shared'].includes(client))),
        `The proposal of ${id} grants nothing new to ${client}`,
      );
    }
  }
  const open = Object.values(product.reviews).filter((status) => status === 'open').length;
  must(
    open ===
      pageIds.filter((id) => views[id].proposal && ['proposed', 'claiming'].includes(views[id].state ?? '')).length,
    'No proposal is left behind',
  );

  if (isThorough) {
    const [facts, copy] = [product.ledger.all(), saved(product)];
    must(
      !/manager@|at-work/.test(JSON.stringify(copy)),
      'The repository holds no manager, and no identifier that the register lacks',
    );
    for (const merged of [
      [...copy, ...facts.toReversed(), ...facts],
      [...facts.toReversed(), ...copy],
    ]) {
      must(
        pageIds.every((id) => isDeepStrictEqual(look({ ...product, ledger: new Ledger(merged) }, id), views[id])),
        'Copies merge in any order',
      );
    }
    const recovered = (id: PageId) => look({ ...product, ledger: new Ledger(copy) }, id);
    const essence = ({ state, clock, claim, hasNews, drift }: ReturnType<typeof look>) => ({
      state,
      clock,
      claim,
      hasNews,
      drift,
    });
    must(
      pageIds.every((id) => isDeepStrictEqual(essence(recovered(id)), essence(views[id]))),
      "The repository's copy alone gives the same result",
    );
  }
  return { ...story, model, product, events };
}

const isAtMostWhatItHad = (scopes: string[]) =>
  scopes.length <= 2 && scopes.every((scope) => ['vans:read', 'vans:write'].includes(scope));
