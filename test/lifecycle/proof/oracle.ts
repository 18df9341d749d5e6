/**
 * The rules, written a second time in the plainest way, with none of the product's code. It follows events one by one
 * and keeps no ledger. It says whether each page's clock must run, and how early its deadline may be.
 */
export const DAY = 86_400_000;
const [GRACE, LEAST_NOTICE, YEAR] = [30 * DAY, 7 * DAY, 365 * DAY];

export type PageId = 'a' | 'b';

export type Event =
  | { is: 'leave' | 'resign' | 'backdate'; who: string }
  | { is: 'move' | 'claim' | 'cancel-person'; who: string; page: PageId }
  | { is: 'edit'; page: PageId; names: string[] }
  | { is: 'cancel' | 'start' | 'merge' | 'close' | 'restore' | 'revert' | 'rename' | 'delete' | 'return'; page: PageId }
  | { is: 'wait'; days: number }
  | { is: 'undo' | 'lose-temporal' };

interface Notice {
  id: number;
  who: string;
  page?: PageId;
  at: number;
  lastDay?: number;
  goneAt: number;
  cancelledAt?: number;
  /** Since the cancel, some page has come to name them. */
  isNamedAgain?: boolean;
}

interface HandStart {
  names: string[];
  at: number;
  /** How many of `told` came before it. */
  after: number;
  earlier?: HandStart;
}

interface Page {
  names: string[];
  isDeleted?: boolean;
  /** The notices that the page has been told, of people whom it names or has lost. In the order told. */
  told: number[];
  hand?: HandStart;
  /** It has been told of a claimant's departure. The stories, and not this, check what a cancel then takes back. */
  hasLostClaimant?: boolean;
  claimant?: string;
  /** What the page had been told when its freeze was declined. */
  declined?: { at: number; told: number[]; hand?: number; isOver?: boolean };
  isFrozen?: boolean;
  lacksScopes?: boolean;
  reprieveUntil?: number;
  /** A shared client's freeze is open, or was refused, on this frozen page. */
  second?: 'open' | 'refused';
  /** Set while its clock runs. A deadline that the rules do not fix to the day is known once the product gives it. */
  clock?: { least: number; exact?: number; startedAt?: number; setAt?: number };
  /** The notices that a cancel can still take back, though the lapse has ended in a freeze. */
  frozenFor?: number[];
  beforeMerge?: Omit<Page, 'beforeMerge'>;
}

export interface Model {
  now: number;
  notices: Notice[];
  pages: Record<PageId, Page>;
  /** When the last notice or hand start was entered. */
  lastEntered?: number;
}

export const modelOf = (now: number, a: string[], b: string[]): Model => ({
  now,
  notices: [],
  pages: { a: { names: a, told: [] }, b: { names: b, told: [] } },
});

const pagesOf = (model: Model) => Object.entries(model.pages) as [PageId, Page][];
const toldOn = (model: Model, page: Page) => page.told.map((id) => model.notices[id]);

export function standing(model: Model, who: string, page: PageId): Notice[] {
  return model.notices.filter(
    (it) =>
      it.who === who && (it.page ?? page) === page && !it.cancelledAt && Math.max(it.at, it.goneAt) + YEAR > model.now,
  );
}

/** A newer notice corrects a last day that is still ahead. Of a move and a notice for the company, the earlier counts. */
function goneAt(notices: Notice[]): number {
  const ofKind = (isMove: boolean) =>
    notices
      .filter((it) => Boolean(it.page) === isMove)
      .sort((a, b) => a.id - b.id)
      .reduce((day, it) => (day > it.at ? it.goneAt : day), Infinity);
  return Math.min(ofKind(true), ofKind(false));
}

function goneFrom(model: Model, page: Page, who: string): number {
  const all = toldOn(model, page).filter((it) => it.who === who);
  const newer = all.filter((it) => page.declined && !page.declined.told.includes(it.id));
  return goneAt(newer.length > 0 ? newer : all);
}

export function isOwnerless(model: Model, page: Page): boolean {
  const isGone = (who: string) => goneFrom(model, page, who) <= model.now || page.hand?.names.includes(who);
  if (page.names.length > 0) return page.names.every(isGone);
  return (
    toldOn(model, page).some(({ who }) => isGone(who)) ||
    Boolean(page.hand ?? page.reprieveUntil) ||
    page.second === 'open'
  );
}

function restsDeclined({ declined, told, hand }: Page): boolean {
  return Boolean(
    declined &&
      !declined.isOver &&
      told.every((id) => declined.told.includes(id)) &&
      (!hand || hand.at === declined.hand),
  );
}

export const mustRun = (model: Model, page: Page) =>
  !page.isDeleted && !page.claimant && isOwnerless(model, page) && !restsDeclined(page);
export const isUnownedByLapse = (page: Page) => Boolean(page.isFrozen) && page.names.length === 0;
export const isFreezeOpen = (model: Model, page: Page) =>
  mustRun(model, page) && (page.clock?.exact ?? Infinity) <= model.now;

/** Whether the event can happen, and the rules say what must follow. */
export function applies(model: Model, event: Event): boolean {
  if (event.is === 'undo') return model.lastEntered !== undefined;
  if (!('page' in event)) return true;
  const page = model.pages[event.page];
  if (page.isDeleted || event.is === 'return') return Boolean(page.isDeleted) && event.is === 'return';
  switch (event.is) {
    case 'edit':
      return `${event.names}` !== `${page.names}`;
    case 'move':
      return page.names.includes(event.who);
    case 'claim':
      return !page.claimant && !page.names.includes(event.who);
    case 'cancel':
      return (
        !page.hasLostClaimant &&
        (page.told.length > 0 || Boolean(page.hand ?? page.reprieveUntil ?? page.frozenFor?.length))
      );
    case 'cancel-person':
      return (
        standing(model, event.who, event.page).length > 0 || toldOn(model, page).some(({ who }) => who === event.who)
      );
    case 'start':
      return !page.claimant && !mustRun(model, page);
    case 'merge':
    case 'close':
      return Boolean(page.claimant) || isFreezeOpen(model, page);
    case 'restore':
      return isUnownedByLapse(page) && !page.claimant && !page.clock;
    case 'revert':
      return Boolean(page.beforeMerge) && !(page.hand && page.beforeMerge?.hand);
    default:
      return true;
  }
}

/** The model after the event. `isRefused` says whether a claim must be. */
export function apply(before: Model, event: Event): Model & { isRefused?: boolean } {
  const model: Model & { isRefused?: boolean } = { ...structuredClone(before), isRefused: false };
  model.now += 60_000;
  const { now } = model;
  const page = 'page' in event ? model.pages[event.page] : model.pages.a;
  const comesBack = (it: Page) => {
    if (it.clock && !it.clock.exact) it.clock.least = Math.max(it.clock.least, now + LEAST_NOTICE);
    if (it.clock?.exact) it.clock = { ...it.clock, least: 0, exact: Math.max(it.clock.exact, now + LEAST_NOTICE) };
  };

  switch (event.is) {
    case 'leave':
    case 'resign':
    case 'backdate':
    case 'move':
      giveNotice(model, event);
      break;
    case 'cancel':
    case 'cancel-person':
      cancel(model, event.page, 'who' in event ? event.who : undefined);
      break;
    case 'undo':
      for (const notice of model.notices.filter(({ at }) => at >= (model.lastEntered ?? 0))) {
        notice.cancelledAt ??= now;
        for (const [, it] of pagesOf(model)) it.told = it.told.filter((id) => id !== notice.id);
      }
      for (const [, it] of pagesOf(model)) {
        for (const each of [it, it.beforeMerge])
          if (each?.hand && each.hand.at >= (model.lastEntered ?? 0)) each.hand = each.hand.earlier;
      }
      for (const [, it] of pagesOf(model))
        if (it.isDeleted)
          it.clock = isOwnerless(model, it) && it.clock ? { least: it.clock.exact ?? it.clock.least } : undefined;
      model.lastEntered = undefined;
      break;
    case 'start':
      page.hand = { names: page.names, at: now, after: page.told.length, earlier: page.hand };
      model.lastEntered = now;
      break;
    case 'claim':
      model.isRefused = standing(model, event.who, event.page).length > 0;
      if (!model.isRefused) page.claimant = event.who;
      break;
    case 'edit':
      rename(model, page, event.names);
      page.beforeMerge = undefined;
      break;
    case 'merge': {
      const { claimant, beforeMerge: _, ...was } = page;
      const staying = page.names.filter(
        (who) => !toldOn(model, page).some((it) => it.who === who) && !page.hand?.names.includes(who),
      );
      const { names } = page;
      for (const key of Object.keys(page)) delete page[key as keyof Page];
      Object.assign(
        page,
        { names, told: [], hasLostClaimant: was.hasLostClaimant, beforeMerge: { ...was, clock: undefined } },
        claimant ? {} : { isFrozen: true, lacksScopes: true, frozenFor: [...(was.frozenFor ?? []), ...was.told] },
      );
      rename(model, page, claimant ? [...new Set([...staying, claimant])].sort() : []);
      break;
    }
    case 'close':
      if (page.claimant) page.claimant = undefined;
      else Object.assign(page, { declined: { at: now, told: page.told, hand: page.hand?.at }, clock: undefined });
      break;
    case 'restore': {
      const { beforeMerge: _, ...was } = page;
      Object.assign(page, {
        beforeMerge: was,
        isFrozen: false,
        lacksScopes: false,
        second: undefined,
        declined: undefined,
        reprieveUntil: now + 7 * DAY,
        clock: { least: 0, exact: now + 7 * DAY },
      });
      break;
    }
    case 'revert': {
      const { names, told, hand, ...was } = page.beforeMerge as Page;
      rename(model, page, names);
      const stillTold = told.filter((id) => !model.notices[id].cancelledAt);
      if (page.hand) page.hand.after += stillTold.length;
      // A revert does not overrule a person's later no.
      if (page.declined)
        Object.assign(page.declined, {
          told: [...stillTold, ...page.declined.told],
          hand: page.declined.hand ?? hand?.at,
        });
      const { isFrozen, lacksScopes, reprieveUntil, frozenFor, second } = was;
      Object.assign(page, {
        isFrozen,
        lacksScopes,
        reprieveUntil,
        frozenFor,
        second,
        told: [...new Set([...stillTold, ...page.told])],
        hand: page.hand ?? hand,
        clock: page.clock && !page.reprieveUntil ? { least: page.clock.exact ?? 0 } : undefined,
        beforeMerge: undefined,
        declined: page.declined ?? was.declined,
      });
      break;
    }
    case 'delete':
      Object.assign(page, { isDeleted: true, claimant: undefined });
      break;
    case 'return':
      page.isDeleted = false;
      for (const notice of model.notices)
        notice.isNamedAgain ||= Boolean(notice.cancelledAt) && page.names.includes(notice.who);
      comesBack(page);
      break;
    case 'lose-temporal':
      for (const [, it] of pagesOf(model)) if (!it.isDeleted && !isFreezeOpen(model, it)) comesBack(it);
      break;
    case 'wait':
      model.now += event.days * DAY;
      break;
    case 'rename':
      break;
  }
  for (const [id, it] of pagesOf(model)) {
    if (!it.isDeleted) settle(model, id, it, event, before.now);
    // A deleted page's clock is not running, so a cancel elsewhere reaches it.
    else if (toldOn(model, it).some(({ cancelledAt }) => cancelledAt)) {
      it.told = it.told.filter((notice) => !model.notices[notice].cancelledAt);
      it.clock = it.clock && isOwnerless(model, it) ? { least: it.clock.exact ?? it.clock.least } : undefined;
    }
  }
  return model;
}

function rename(model: Model, page: Page, names: string[]): void {
  for (const notice of model.notices)
    notice.isNamedAgain ||=
      Boolean(notice.cancelledAt) && names.includes(notice.who) && !page.names.includes(notice.who);
  page.names = names;
}

function giveNotice(model: Model, event: Event & { who: string }): void {
  const { now, notices } = model;
  const page = 'page' in event ? event.page : undefined;
  const lastDay = event.is === 'resign' ? Math.floor(now / DAY) + 10 : undefined;
  const alike = notices.filter((it) => it.who === event.who && it.page === page);
  const isRepeat = alike.some(
    (it) =>
      it.cancelledAt &&
      it.lastDay === lastDay &&
      now <= it.cancelledAt + GRACE &&
      !it.isNamedAgain &&
      !alike.some((newer) => newer.id > it.id && !newer.cancelledAt),
  );
  model.lastEntered = now;
  if (isRepeat) return;
  const id = notices.length;
  notices.push({
    id,
    who: event.who,
    page,
    at: now,
    lastDay,
    goneAt: lastDay ? (lastDay + 1) * DAY : now - (event.is === 'backdate' ? 40 * DAY : 0),
  });
  for (const [, it] of pagesOf(model)) {
    const { declined } = it;
    if (declined && it.clock && toldOn(model, it).some(({ who }) => who === event.who))
      declined.told = [...declined.told, id];
    if (
      declined &&
      restsDeclined(it) &&
      now <= declined.at + GRACE &&
      alike.some((known) => known.lastDay === lastDay && it.told.includes(known.id))
    )
      declined.told = [...declined.told, id];
  }
}

function cancel(model: Model, id: PageId, person: string | undefined): void {
  const page = model.pages[id];
  const newest = model.notices[(page.told.length > 0 ? page.told : (page.frozenFor ?? [])).at(-1) ?? -1];
  const takesHand =
    page.hand &&
    (person
      ? page.hand.names.includes(person) && !toldOn(model, page).some(({ who }) => who === person)
      : page.hand.after >= page.told.length);
  const who = person ?? (takesHand ? undefined : newest?.who);
  const isTheirs = (notice: number) => model.notices[notice].who === who;
  const concernsPage = takesHand || !person || [...page.told, ...(page.frozenFor ?? [])].some(isTheirs);
  for (const notice of who ? standing(model, who, id) : []) notice.cancelledAt = model.now;
  if (page.hand) page.hand.after -= page.told.slice(0, page.hand.after).filter(isTheirs).length;
  page.told = page.told.filter((it) => !isTheirs(it));
  page.frozenFor = page.frozenFor?.filter((it) => !isTheirs(it));
  if (takesHand) page.hand = page.hand?.earlier;
  else if (concernsPage && page.told.length === 0 && !page.hand)
    Object.assign(page, { reprieveUntil: undefined, second: page.second && 'refused' });
  if (!person) page.claimant = undefined;
}

/** What follows for a page from whatever has just happened. */
function settle(model: Model, id: PageId, page: Page, event: Event, since: number): void {
  const { now } = model;
  const { names } = page;
  const hadLapse = page.told.length > 0 || page.hand || page.reprieveUntil || page.second === 'open';
  const namesOldLeaver = toldOn(model, page).some(({ who }) => names.includes(who));
  const keep = (test: (notice: Notice) => boolean) => {
    if (page.hand)
      page.hand.after -= page.told.slice(0, page.hand.after).filter((it) => !test(model.notices[it])).length;
    page.told = page.told.filter((it) => test(model.notices[it]));
  };
  const people = new Set([...names, ...toldOn(model, page).map(({ who }) => who)]);
  const news = [...people].flatMap((who) => standing(model, who, id)).filter((it) => !page.told.includes(it.id));
  page.told = [...page.told, ...news.map((it) => it.id).sort((a, b) => a - b)];
  // A cancel on another page leaves a running clock running, but no new clock rests on that notice.
  const leftSince = (who: string) =>
    (goneFrom(model, page, who) > (page.clock?.startedAt ?? Infinity) ||
      (news.some((it) => it.who === who && it.at > (page.clock?.setAt ?? Infinity)) &&
        toldOn(model, page).every((it) => it.who !== who || it.at > (page.clock?.setAt ?? 0)))) &&
    !page.hand?.names.includes(who);
  if (!page.clock || names.some(leftSince)) keep((it) => !it.cancelledAt);
  page.hasLostClaimant ||= standing(model, page.claimant ?? '', id).length > 0;
  if (page.claimant && goneAt(standing(model, page.claimant, id)) <= now) page.claimant = undefined;

  const isLeaving = (who: string) => toldOn(model, page).some((it) => it.who === who) || page.hand?.names.includes(who);
  const isOwned = names.length > 0 && !names.some(isLeaving);
  // An edit that settles the lapse also ends a claim, unless that has scopes to put back.
  if (isOwned && hadLapse && !namesOldLeaver && event.is === 'edit' && event.page === id && page.claimant)
    page.claimant = page.lacksScopes ? page.claimant : undefined;
  if (isOwned) Object.assign(page, { hand: undefined, declined: undefined });
  if (names.length > 0)
    Object.assign(page, { isFrozen: false, reprieveUntil: undefined, second: undefined, frozenFor: undefined });
  if (names.some((who) => goneFrom(model, page, who) > now && !page.hand?.names.includes(who)))
    keep(({ who }) => names.includes(who));

  if (!isOwnerless(model, page) || restsDeclined(page)) {
    if (page.clock) keep((it) => !it.cancelledAt);
    page.clock = undefined;
    if (page.declined && !names.every(isLeaving) && (page.told.length > 0 || page.hand)) page.declined.isOver = true;
    return;
  }
  const mayRestart =
    event.is === 'undo' ||
    ('page' in event && event.page === id && ['edit', 'cancel', 'cancel-person'].includes(event.is));
  if (page.clock && mayRestart) page.clock = { least: page.clock.exact ?? page.clock.least };
  if (page.clock || page.claimant) return;
  const lastDays = toldOn(model, page).map(({ who }) => goneFrom(model, page, who));
  if (event.is === 'wait') page.clock = { least: Math.min(...lastDays.filter((at) => at > since), now) + GRACE };
  else
    page.clock = event.is === 'backdate' ? { least: now + LEAST_NOTICE } : { least: now + GRACE, exact: now + GRACE };
}
