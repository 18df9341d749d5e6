/**
 * Everything that lapse knows and the base branch does not show. A fact never changes, and is stored for good, so only
 * add types and optional fields here. Instants are milliseconds since the epoch.
 */
import { z } from 'zod';
import { ANSWER_KINDS } from './answer-kinds.js';

const text = z.string();
const texts = z.array(text);
const instant = z.number();

const person = z.object({
  name: text.optional(),
  email: text.optional(),
  aliases: texts.optional(),
  mayAlsoBe: texts.optional(),
  github: text.optional(),
  hasNamesake: z.boolean().optional(),
});
const people = z.array(person);
const scopes = z.array(z.object({ principal: text, scopes: texts }));
const thread = z.object({ channel: text, ts: text });
const feed = z.enum(['notice', 'file', 'review', 'okta', 'github', 'answer']);
const signed = { by: text, reason: text };

/** `sharers` are the other pages that list the principal. */
const changedScopes = z.array(z.object({ principal: text, scopes: texts, isOwn: z.boolean(), sharers: texts }));
const rosterChanges = z.object({ lost: changedScopes, gained: changedScopes, incomplete: z.boolean().optional() });

/** What a merge did to the roster. `missed` was proposed and did not land, and `changes` is all that did. */
const merged = {
  scopes,
  missed: scopes.optional(),
  changes: rosterChanges.optional(),
  by: text.optional(),
  /** The change-log entry, by its type, date and version. Missing if a reviewer reworded it beyond recognition. */
  entry: text.optional(),
};

function fact<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  /** `redacted` marks the repository's copy of a fact that Temporal holds in full. */
  return z.object({ type: z.literal(type), id: text, at: instant, redacted: z.boolean().optional(), ...fields });
}

function pageFact<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return fact(type, {
    /** The page's key, which stays the same when it is renamed. */
    page: text,
    /** Its place among the page's facts. */
    n: z.number(),
    /** The id of the command that it came from, so that a command counts once. */
    command: text.optional(),
    /** It was carried over from an earlier version, which has told people of it already. */
    imported: z.boolean().optional(),
    ...fields,
  });
}

export const factSchema = z.discriminatedUnion('type', [
  // What people tell lapse.
  fact('notice', {
    person,
    feed,
    /** How the squad learned, as words that follow "from". */
    source: text.optional(),
    by: text.optional(),
    learnedAt: instant.optional(),
    lastDay: text.optional(),
    manager: text.optional(),
    /** Set for a move: the keys of the pages that the person gives up. */
    pages: texts.optional(),
    /** The keys of the pages that named the person when it came, and of those that could not be read. */
    namedOn: texts,
    keptFor: texts.optional(),
    /** The keys of the pages that only may name them, about which the squad was asked. */
    askedAbout: texts.optional(),
    /** The keys of the pages whose clocks it started, unless a person confirmed that. */
    unconfirmed: texts.optional(),
    /** It repeats a notice that was cancelled, and has no effect. */
    isRepeat: z.boolean().optional(),
    /** For a move: the keys of the pages on which it does that. */
    repeatsOn: texts.optional(),
    /** A check value for each identifier that the notice gave and that the repository may not hold. */
    withheld: z.object({ email: text.optional(), github: text.optional() }).optional(),
  }),
  /** A notice that the guard against mass lapses held back, and that has no effect. Only Temporal holds it. */
  fact('withheld', { person, feed, by: text.optional(), lastDay: text.optional(), namedOn: texts.optional() }),
  /** Takes back every notice and hand start that was entered from `since` until its own time. */
  fact('undo', { since: instant, ...signed }),
  pageFact('start', { ...signed, people, enteredAt: instant, atOnce: z.boolean().optional() }),
  /** One that `follows` a cancel elsewhere, or an undo, only brings that to this page. */
  pageFact('cancel', { ...signed, takesBack: texts, follows: text.optional() }),
  pageFact('extended', { ...signed, duration: z.number(), deadline: instant }),
  pageFact('claim', {
    by: text,
    reason: text.optional(),
    /** As it is to be written in the owner field. */
    owner: text,
    people,
    replaces: people,
    madeIn: thread.extend({ audience: text }).optional(),
  }),
  pageFact('deployed', {
    /** The id of the fact that recorded the merge. */
    change: text,
    live: z.array(z.object({ environment: text, commit: text, at: instant })),
    late: texts,
  }),

  /** An owner or the squad has confirmed a page, and this branch is to set its Last reviewed. */
  fact('reviewed', { branch: text, slug: text, mark: text.optional(), who: text, day: text }),
  /** `person` has answered the review's question for `owner`. It `counts` unless it waits for the squad. Only Temporal holds it. */
  fact('answer', {
    slug: text,
    mark: text.optional(),
    person,
    owner: person,
    answer: z.enum(ANSWER_KINDS),
    counts: z.boolean(),
  }),
  /** An invitation was sent `to` an audience, while the page named `owners`. Only Temporal holds it, and a nominee's no. */
  fact('invited', {
    slug: text,
    by: text,
    to: text,
    nominee: person.optional(),
    replaces: person.optional(),
    owners: people,
  }),
  fact('turnedDown', { slug: text, person }),

  // What the base branch showed.
  pageFact('seen', {
    slug: text,
    /** Only a first sighting is `unreadable`. Later, the last one that could be read stands. */
    is: z.enum(['eligible', 'exempt', 'gone', 'unreadable']),
    people,
    /** Those of `people` who may be no person at all. */
    unsure: people,
    team: text.optional(),
    channel: text.optional(),
    mark: z
      .object({ clients: texts, owner: text, team: text.optional(), title: texts.optional(), lines: texts.optional() })
      .optional(),
    /** Other pages that look like this one, and so are not this one renamed. */
    twins: texts,
    /** The other pages that list one of its clients. */
    sharers: texts.optional(),
    /** It was the register's only page, so a register without pages may mean that it was deleted. */
    isAlone: z.boolean().optional(),
    /** The key of a copy that stood under this slug until the original was deleted. */
    replaces: text.optional(),
    /** For a page that went while its clock ran: the pages that have come to list its clients, and get no clock. */
    heirs: z.array(z.object({ slug: text, isPossibleMatch: z.boolean() })).optional(),
  }),
  /** The page has lost this owner, by this notice. `late` means that it came to name them after the notice. */
  pageFact('left', {
    person,
    notice: text,
    late: z.boolean().optional(),
    asClaimant: z.boolean().optional(),
    /** It repeats what was known when the freeze was declined. */
    isRepeat: z.boolean().optional(),
    /** Who said that a possible match is this owner. */
    confirmedBy: text.optional(),
  }),
  /** These leavers, or those of a hand start, are off the page, and somebody who is still here is on it. */
  pageFact('replaced', { lefts: texts }),
  /** The page has an owner again. `answers` is the freeze or the reprieve that this ends. */
  pageFact('owned', { ...merged, people, byClaim: z.boolean(), answers: text.optional() }),
  pageFact('frozen', { ...merged, surviving: scopes }),
  pageFact('lifted', { entry: text, scopes, until: instant, reason: text.optional(), by: text.optional() }),
  /** The page named a person, so this freeze or reprieve never counts again. */
  pageFact('answered', { entry: text.optional() }),
  pageFact('reverted', { undoes: text }),
  /** Whether the page's clients may write. It is recorded only where the other facts would suggest otherwise. */
  pageFact('writes', { areHeld: z.boolean() }),
  /** A freeze left these for another page's sake, and no owned page needs them now. */
  pageFact('refreeze', { scopes }),

  /** Another page's freeze takes these from a client that they share. It is open on `branch`, or else merged. */
  pageFact('sharedFreeze', { scopes, branch: text.optional() }),

  // What lapse decided, and must not decide again.
  pageFact('begun', {}),
  pageFact('watching', { staying: people, until: instant.optional() }),
  pageFact('clock', {
    startedAt: instant,
    deadline: instant,
    reminders: z.array(instant),
    /** How long before the deadline the last reminder falls. */
    lastCall: z.number().optional(),
    /** The id of the reprieve, or the like, that set the deadline in place of the grace. */
    setBy: text.optional(),
  }),
  pageFact('stopped', {}),
  pageFact('resumed', { after: z.enum(['return', 'recovery', 'other-clients']), deadline: instant.optional() }),
  pageFact('dropped', { why: z.enum(['cancelled', 'claimant-left', 'page-gone', 'unmerged']) }),
  pageFact('reminder', {}),
  pageFact('nudge', {}),
  pageFact('blackout', { until: instant, reason: text.optional() }),

  // What lapse did. A proposal is recorded before it is made or closed, so that a lost reply cannot orphan it.
  pageFact('proposal', {
    kind: z.enum(['freeze', 'claim']),
    serves: text,
    branch: text,
    slug: text,
    /** The page's newest claim entry at the time. Another one shows that a claim is merged. */
    lastClaim: text.optional(),
  }),
  pageFact('opened', {
    branch: text,
    commit: text.optional(),
    number: z.number().optional(),
    url: text.optional(),
    plan: text.optional(),
    scopes,
    partial: z.boolean().optional(),
  }),
  pageFact('withdrawing', { branch: text }),
  pageFact('settled', {
    branch: text,
    /** `undone` was merged, and the base branch does not hold it. */
    outcome: z.enum(['landed', 'closed', 'undone', 'withdrawn']),
    by: text.optional(),
    changes: rosterChanges.optional(),
  }),
  /** `about` is the id of the fact that was told, or of the lapse for its opening message. */
  fact('sent', {
    page: text,
    lapse: text,
    about: text,
    kind: z.enum(['opening', 'reminder', 'news']),
    to: text,
    /** How far the page's facts went. */
    n: z.number(),
    thread: thread.optional(),
    /** It was a new post, or a reply that the channel was sent too. Any other reply notifies nobody. */
    loud: z.boolean().optional(),
    /** It went only to the worker's output. */
    printed: z.boolean().optional(),
    imported: z.boolean().optional(),
  }),

  /** Words for the timeline, such as an error's. No rule reads them, and only Temporal holds them. */
  pageFact('note', {
    event: text,
    text,
    by: text.optional(),
    url: text.optional(),
    tell: z.enum(['squad', 'everyone', 'work-requests']).optional(),
    /** What it is about, so that it is said once. */
    subject: text.optional(),
  }),
]);

type AnyFact = z.output<typeof factSchema>;
export type Fact<Type extends AnyFact['type'] = AnyFact['type']> = Extract<AnyFact, { type: Type }>;
export type PageFact = Exclude<Extract<Fact, { page: string }>, Fact<'sent'>>;

/** A page's fact before it has its id, time and place. */
export type Draft<Type extends PageFact['type'] = PageFact['type']> = {
  [Each in Type]: Omit<Fact<Each>, 'id' | 'at' | 'page' | 'n'>;
}[Type];

export type RosterChanges = z.output<typeof rosterChanges>;
export type Thread = z.output<typeof thread>;
export type Deployment = Fact<'deployed'>['live'][number];

export function only<Type extends Fact['type']>(facts: Fact[], ...types: Type[]): Fact<Type>[] {
  return facts.filter((fact): fact is Fact<Type> => types.includes(fact.type as Type));
}

export function newest<Type extends Fact['type']>(facts: Fact[], ...types: Type[]): Fact<Type> | undefined {
  return facts.findLast((fact): fact is Fact<Type> => types.includes(fact.type as Type));
}

/** The facts that follow one, or all of them if there is none. */
export function after(facts: PageFact[], earlier: { n: number } | undefined): PageFact[] {
  return earlier ? facts.filter(({ n }) => n > earlier.n) : facts;
}
