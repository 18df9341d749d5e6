/** The pure core, given the same events as the oracle. Each event yields a new value, so that a search can branch. */
import { isoDay } from '../../../config/dates.js';
import { configSchema } from '../../../config/schema.js';
import type { Vetted } from '../../../lifecycle/commands.js';
import type { Fact } from '../../../lifecycle/facts.js';
import { Ledger } from '../../../lifecycle/ledger.js';
import { admit } from '../../../lifecycle/notices.js';
import { publicCopy } from '../../../lifecycle/public-copy.js';
import { withAnsweredFreezes } from '../../../lifecycle/reading.js';
import { isWanted, toClose } from '../../../lifecycle/rules/proposals.js';
import { makingWay } from '../../../lifecycle/situation.js';
import { subjectOf } from '../../../lifecycle/subject.js';
import { type Answer, Turn } from '../../../lifecycle/turn.js';
import { viewOf } from '../../../lifecycle/view.js';
import { nextAlarm } from '../../../lifecycle/wake.js';
import { parseOwner } from '../../../register/page/owner.js';
import { planClaim, planRestore } from '../../../register/plans/claim.js';
import { planFreeze } from '../../../register/plans/freeze.js';
import type { Register } from '../../../register/register.js';
import { registerOf } from '../../register/in-memory.js';
import { page, pathOf, ROSTER, RULES } from '../../support/sample.js';
import { DAY, type Event, type PageId } from './oracle.js';

const settings = configSchema.parse({
  ...RULES,
  repository: { path: '.' },
  clock: { reminders: ['29d'], nudge: '1000d' },
});

export type Scopes = Record<string, string[]>;
const CLIENTS = ['a', 'b', 'shared'];
const rosterText = (scopes: Scopes) =>
  `oauth:\n  clients:\n${CLIENTS.map((id) => `    - id: ${id}\n      scopes: [${scopes[id].join(', ')}]\n`).join('')}`;
export const scopesIn = (text: string): Scopes =>
  Object.fromEntries(
    [...text.matchAll(/id: (\w+)\n +scopes: \[(.*)\]/g)].map(([, id, list]) => [id, list.split(', ')]),
  );

const emailOf = (who: string) => `${who}@example.com`;
const personOf = (who: string) =>
  `${who[0].toUpperCase()}${who.slice(1)} ${who[0].toUpperCase()}sson (${emailOf(who)})`;
const fieldOf = (names: string[]) => `${names.map(personOf).join(' and ') || 'unassigned'}, Routing`;

export interface Product {
  now: number;
  ledger: Ledger;
  roster: string;
  pages: Record<
    PageId,
    { slug: string; text: string; isDeleted?: boolean; beforeMerge?: { text: string; roster: [string, string] } }
  >;
  reviews: Record<string, 'open' | 'merged' | 'closed'>;
  lastEntered?: number;
  answer?: Answer;
}

export function productOf(now: number, a: string[], b: string[]): Product {
  const pageOf = (id: string, names: string[]) => ({
    slug: id,
    text: page({ owner: fieldOf(names), principals: `\`${id}\`, \`shared\`` }),
  });
  const roster = rosterText(Object.fromEntries(CLIENTS.map((id) => [id, ['vans:read', 'vans:write']])));
  return { now, ledger: new Ledger(), roster, pages: { a: pageOf('a', a), b: pageOf('b', b) }, reviews: {} };
}

const registers = new Map<string, Register>();
const BYSTANDER = page({ kind: 'Observation', owner: fieldOf(['mara', 'tomas', 'yuna']), principals: 'none' });

function worldOf({ now, ledger, roster, pages }: Product) {
  const texts = Object.values(pages).flatMap(({ slug, text, isDeleted }) => (isDeleted ? [] : [[pathOf(slug), text]]));
  const key = `${roster}${texts}`;
  if (registers.size > 5000) registers.clear();
  if (!registers.has(key))
    registers.set(
      key,
      registerOf({ [ROSTER]: roster, [pathOf('x')]: BYSTANDER, ...Object.fromEntries(texts) }).register,
    );
  return withAnsweredFreezes({ ledger, register: registers.get(key), settings, now }) as ReturnType<
    typeof withAnsweredFreezes
  > & { register: Register };
}

function turnOn(product: Product, slug: string, commands: Vetted[] = [], unattendedUntil?: number): Turn {
  const world = worldOf(product);
  const subject = subjectOf(world, slug);
  const branch = world.ledger.ofPage(subject.key).findLast((it) => it.type === 'proposal')?.branch ?? '';
  const status = product.reviews[branch];
  const closed = Object.keys(product.reviews).filter((it) => product.reviews[it] !== 'open');
  return new Turn(
    { ...world, ...subject, review: status && { branch, status, isConfirmed: true }, closed, unattendedUntil },
    commands,
  );
}

/** Lets a page decide, and does what it asks, until it asks for nothing. Returns when it next wants a turn. */
function run(product: Product, slug: string, commands: Vetted[] = [], unattendedUntil?: number): number {
  for (let turn = turnOn(product, slug, commands, unattendedUntil); ; turn = turnOn(product, slug)) {
    const { proposal } = turn.page;
    const closing = turn.evidence.renamedTo ? [] : toClose(turn.page);
    for (const branch of closing) if (product.reviews[branch] !== 'merged') product.reviews[branch] = 'closed';
    if (proposal && isWanted(turn.page) && !proposal.opened) {
      product.reviews[proposal.branch] = 'open';
      turn.record({ type: 'opened', branch: proposal.branch, scopes: [] });
    }
    product.answer = turn.answers[0] ?? product.answer;
    product.ledger.add(turn.facts);
    if (closing.length === 0) return nextAlarm(turn.page, turn.evidence)?.at ?? Infinity;
  }
}

/** As the watcher does, it wakes every page until none has news. */
function settle(product: Product, unattendedUntil?: number): number {
  const slugs = ['x', ...Object.values(product.pages).map(({ slug }) => slug)];
  for (let lostAt = unattendedUntil; ; lostAt = undefined) {
    const count = () =>
      slugs.reduce(
        (sum, slug) => sum + product.ledger.ofPage(product.ledger.seenAt(slug).at(-1)?.page ?? '').length,
        0,
      );
    const before = count();
    const next = Math.min(...slugs.map((slug) => run(product, slug, [], lostAt)));
    if (count() === before) return next;
  }
}

export function look(product: Product, id: PageId) {
  const turn = turnOn(product, product.pages[id].slug);
  return { ...viewOf(turn.page, turn.evidence), hasNews: turn.facts.length > 0 };
}

/** The files as the page's open proposal would leave them. */
export function proposed(product: Product, id: PageId): { text: string; roster: string } | undefined {
  const { page, evidence } = turnOn(product, product.pages[id].slug);
  if (product.reviews[page.proposal?.branch ?? ''] !== 'open') return undefined;
  const { register } = worldOf(product);
  const date = isoDay(product.now);
  const { files } = page.claim
    ? planClaim(register, evidence.slug, { date, claimant: parseOwner(page.claim.owner), departed: makingWay(page) })
    : planFreeze(register, evidence.slug, { date, since: date });
  return filesAfter(product, files);
}

function filesAfter({ roster }: Product, files: { path: string; content: string }[]) {
  return { text: files.at(-1)?.content ?? '', roster: files.find(({ path }) => path === ROSTER)?.content ?? roster };
}

/** What the repository would hold of the ledger. */
export const saved = ({ ledger }: Product): Fact[] => ledger.all().flatMap((fact) => publicCopy(ledger, fact) ?? []);

/** `times` is how often a notice or a command is delivered. */
export function happen(before: Product, event: Event, times = 1): Product {
  const product: Product = {
    ...before,
    now: before.now + 60_000,
    ledger: new Ledger(before.ledger.all()),
    pages: structuredClone(before.pages),
    reviews: { ...before.reviews },
    answer: undefined,
  };
  const { now } = product;
  const id = 'page' in event ? event.page : 'a';
  const own = product.pages[id];
  const command = (fields: object) => {
    for (let time = 0; time < times; time += 1)
      run(product, own.slug, [{ id: `${now}`, by: 'a test', reason: 'why', ...fields } as Vetted]);
  };
  const land = (files: { text: string; roster: string }) => {
    own.beforeMerge = { text: own.text, roster: [product.roster, files.roster] };
    [own.text, product.roster] = [files.text, files.roster];
  };
  const openBranch = () => turnOn(product, own.slug).page.proposal?.branch ?? '';

  switch (event.is) {
    case 'leave':
    case 'resign':
    case 'backdate':
    case 'move': {
      const notice = {
        person: { email: emailOf(event.who), github: `${event.who}-at-work` },
        source: 'a test',
        manager: 'manager@example.com',
        lastDay: event.is === 'resign' ? isoDay(now + 10 * DAY) : undefined,
        learnedAt: event.is === 'backdate' ? now - 40 * DAY : undefined,
        pages: event.is === 'move' ? [own.slug] : undefined,
      };
      for (let time = 0; time < times; time += 1) {
        product.ledger.add(admit(worldOf(product), { id: `${now}`, at: now, feed: 'notice', notices: [notice] }).known);
        settle(product);
      }
      product.lastEntered = now;
      break;
    }
    case 'undo':
      product.ledger.add([
        { type: 'undo', id: `${now}`, at: now, since: product.lastEntered ?? now, by: 'a test', reason: 'why' },
      ]);
      break;
    case 'cancel':
    case 'cancel-person':
      command({ type: 'cancel', person: 'who' in event ? { email: emailOf(event.who) } : undefined });
      break;
    case 'start':
      command({ type: 'start' });
      product.lastEntered = now;
      break;
    case 'claim':
      command({ type: 'claim', owner: personOf(event.who) });
      break;
    case 'edit':
      own.text = own.text.replace(/(Counterpart owner:\*\* ).*/, `$1${fieldOf(event.names)}`);
      break;
    case 'merge': {
      const [branch, files] = [openBranch(), proposed(product, id)];
      if (files) land(files);
      product.reviews[branch] = 'merged';
      break;
    }
    case 'close':
      product.reviews[openBranch()] = 'closed';
      break;
    case 'restore':
      land(
        filesAfter(
          product,
          planRestore(worldOf(product).register, own.slug, { date: isoDay(now), until: now + 7 * DAY, reason: 'why' })
            .files,
        ),
      );
      break;
    case 'revert': {
      const [was, became, is] = [...(own.beforeMerge?.roster ?? []), product.roster].map(scopesIn);
      product.roster = rosterText(
        Object.fromEntries(CLIENTS.map((it) => [it, `${was[it]}` === `${became[it]}` ? is[it] : was[it]])),
      );
      own.text = own.beforeMerge?.text ?? '';
      break;
    }
    case 'rename':
      own.slug += 'n';
      break;
    case 'delete':
    case 'return':
      own.isDeleted = event.is === 'delete';
      break;
    case 'lose-temporal':
      product.ledger = new Ledger(JSON.parse(JSON.stringify(saved(product))));
      settle(product, now);
      break;
    case 'wait': {
      const until = now + event.days * DAY;
      for (let next = settle(product); next <= until; next = settle(product)) product.now = next;
      product.now = until;
    }
  }
  settle(product);
  return product;
}
