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
  /**
   * `redacted` marks the repository's copy of a fact, where that leaves out private details. Temporal holds the whole
   * fact.
   */
  return z.object({ type: z.literal(type), id: text, at: instant, redacted: z.boolean().optional(), ...fields });
}

function pageFact<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return fact(type, {
    /** The page's key, which stays the same when it is renamed. */
    page: text,
    /** Its position among the page's facts, counting from 1. */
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
    /**
     * The keys of the pages that named the person when the notice came. `keptFor` has those that could not be read
     * then.
     */
    namedOn: texts,
    keptFor: texts.optional(),
    /** The keys of the pages that were possible matches. The squad was asked about each. */
    askedAbout: texts.optional(),
    /** The keys of the pages whose clocks it started. Missing if a person confirmed that, as with `--confirm`. */
    unconfirmed: texts.optional(),
    /** It repeats a notice that was cancelled, and has no effect. */
    isRepeat: z.boolean().optional(),
    /** For a move: the keys of the pages on which it repeats a cancelled notice, and so has no effect. */
    repeatsOn: texts.optional(),
    /** A check value for each identifier that the notice gave and that the repository may not hold. */
    withheld: z.object({ email: text.optional(), github: text.optional() }).optional(),
  }),
  /** A notice that the guard against mass lapses held back, and that has no effect. Only Temporal holds it. */
  fact('withheld', { person, feed, by: text.optional(), lastDay: text.optional(), namedOn: texts.optional() }),
  /** Takes back every notice and hand start that was entered from `since` until its own time. */
  fact('undo', { since: instant, ...signed }),
  pageFact('start', { ...signed, people, enteredAt: instant, atOnce: z.boolean().optional() }),
  /**
   * `follows` is set if nobody cancelled on this page. It is the id of the cause: a cancel on another page, an undo, or
   * a `refreeze` that is no longer needed.
   */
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
  /**
   * `person` has answered the review's question as `owner`. `counts` is false if the squad must first say that they are
   * that owner. Only Temporal holds it.
   */
  fact('answer', {
    slug: text,
    mark: text.optional(),
    person,
    owner: person,
    answer: z.enum(ANSWER_KINDS),
    counts: z.boolean(),
  }),
  /**
   * An invitation was sent `to` an audience, while the page named `owners`. Only Temporal holds this fact and the next,
   * which says that a nominee declined.
   */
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
    /**
     * `unreadable` is recorded only for a page that was never seen before. Otherwise the last readable sighting stays
     * in force.
     */
    is: z.enum(['eligible', 'exempt', 'gone', 'unreadable']),
    people,
    /** Those of `people` who may be no person at all. */
    unsure: people,
    team: text.optional(),
    channel: text.optional(),
    mark: z
      .object({ clients: texts, owner: text, team: text.optional(), title: texts.optional(), lines: texts.optional() })
      .optional(),
    /**
     * Other pages that looked like this one while it existed. If this one goes, none of them is taken for it under a
     * new name.
     */
    twins: texts,
    /** The other pages that list one of its clients. */
    sharers: texts.optional(),
    /** It was the register's only page, so a register without pages may mean that it was deleted. */
    isAlone: z.boolean().optional(),
    /** For a rename in two commits, first a copy and then a deletion: the key that the copy had in between. */
    replaces: text.optional(),
    /**
     * For a page that went while its clock ran: the files that may have come to list its clients, and get no clock.
     * An empty list means that none was found, but that the squad must still be warned.
     */
    heirs: z
      .array(z.object({ slug: text, isPossibleMatch: z.boolean(), isDamaged: z.boolean().optional() }))
      .optional(),
  }),
  /** The page has lost this owner, by this notice. `late` means that it came to name them after the notice. */
  pageFact('left', {
    person,
    notice: text,
    late: z.boolean().optional(),
    asClaimant: z.boolean().optional(),
    /** The notice says nothing new since the freeze was declined, so it starts no clock. */
    isRepeat: z.boolean().optional(),
    /** Who said that a possible match is this owner. */
    confirmedBy: text.optional(),
  }),
  /**
   * The page now names somebody who is still here in place of these leavers. `lefts` has the ids of their `left` facts,
   * or of a hand start.
   */
  pageFact('replaced', { lefts: texts }),
  /** The page has an owner again. `answers` is the freeze or the reprieve that this ends. */
  pageFact('owned', { ...merged, people, byClaim: z.boolean(), answers: text.optional() }),
  pageFact('frozen', { ...merged, surviving: scopes }),
  pageFact('lifted', { entry: text, scopes, until: instant, reason: text.optional(), by: text.optional() }),
  /**
   * The page has named a person since this change-log entry. So the entry has no more effect, even if that name is
   * removed later.
   */
  pageFact('answered', { entry: text.optional() }),
  pageFact('reverted', { undoes: text }),
  /** Whether the page's clients may write. It is recorded only where the other facts would suggest otherwise. */
  pageFact('writes', { areHeld: z.boolean() }),
  /**
   * A freeze spared these scopes because another page shared the client. That page has lapsed too, so they can be
   * frozen now.
   */
  pageFact('refreeze', { scopes }),

  /**
   * Another page's freeze takes these scopes from a client that both list. `branch` is set while that freeze is open,
   * and missing once it is merged.
   */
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

  // What lapse did. A proposal is recorded before it is opened or closed, so that it is not forgotten if the reply is
  // lost.
  pageFact('proposal', {
    kind: z.enum(['freeze', 'claim']),
    serves: text,
    branch: text,
    slug: text,
    /** The page's newest claim entry when this was proposed. If a different one appears, the claim has been merged. */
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
    /** `undone` means that it was merged, but the base branch no longer holds the change. */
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
    /** The `n` of the page's newest fact when the message was written. */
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
