/** The review's questions to the owners, and their answers. Stored in histories: add optional fields only. */

import { firstThatFit } from '../config/size.js';
import { indexBy } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { describePerson, matchPerson } from '../register/person.js';
import type { AnswerKind } from './answer-kinds.js';
import type { Audience } from './audience.js';

export interface Invitation {
  page: string;
  by: string;
  /** Without one, the counterpart's channel is asked. */
  nominee?: Person;
  /** For a handover: the owner who makes way. */
  replaces?: Person;
  /** When the review that sends it began. */
  reviewAt?: number;
}

export interface OwnerAnswer {
  page: string;
  by: string;
  person: Person;
  answer: AnswerKind;
  nominee?: Person;
  /** The nominee of a handover has declined it. */
  isDeclined?: boolean;
  /** The squad `vouches` that `person` is the owner, or `reviews` the page itself. */
  squad?: 'vouches' | 'reviews';
  /** Set if `person` may be this owner, but not for sure. The answer has no effect until the squad vouches for it. */
  mayBe?: Person;
  /** For an answer that has waited for the squad: when it was first given. */
  givenAt?: number;
}

export const THE_SQUAD: Person = { name: 'the squad' };

export interface AnswerResult {
  /** A `pending` answer waits for the squad to say that it came from the owner. */
  result: 'accepted' | 'refused' | 'pending';
  message: string;
  /** The owner as the page writes them, if that has no email. They are then offered a form that a notice can match. */
  typedAs?: Person;
  /** They are not the owner, and could become one. */
  offersClaim?: boolean;
}

/** One owner, with all their pages. */
export interface Ask {
  person: Person;
  pages: string[];
  to: Audience;
  /** How many messages they have had, which is two at most. */
  sent: number;
  failures: number;
  retryAt: number;
  /** Why they cannot be reached. */
  unreachable?: string;
}

export interface OwnerQuestion extends Pick<Ask, 'person' | 'pages' | 'to'> {
  until: number;
  isReminder: boolean;
}

export interface Asking {
  id: string;
  startedAt: number;
  until: number;
  asks?: Ask[];
  /** Eligible pages with no owner, which are still to be invited. */
  unowned?: string[];
  /** `person` is the owner as the page names them. */
  answers: (OwnerAnswer & { at: number })[];
  /** The answers that wait for the squad to say that they came from the owner. */
  unsure?: OwnerAnswer[];
}

/** A later answer takes the place of an earlier one. */
export function addAnswer(asking: Asking, answer: OwnerAnswer, now: number): void {
  const isOther = ({ page, person }: OwnerAnswer) => page !== answer.page || !matchPerson(person, answer.person);
  const { unsure = [] } = asking;
  if (answer.mayBe) asking.unsure = [...unsure.filter(isOther), answer];
  else {
    asking.unsure = unsure.filter((it) => isOther({ ...it, person: it.mayBe ?? {} }));
    asking.answers = [...asking.answers.filter(isOther), { ...answer, at: now }];
  }
}

/** Each owner who has not answered for all their pages, with those pages. */
export function unanswered({
  asks = [],
  answers,
}: {
  asks?: Ask[];
  answers: Pick<OwnerAnswer, 'page' | 'person'>[];
}): { ask: Ask; pages: string[] }[] {
  const byPage = indexBy(answers, ({ page }) => [page]);
  return asks.flatMap((ask) => {
    const pages = ask.pages.filter((page) => !byPage.get(page)?.some(({ person }) => matchPerson(person, ask.person)));
    return pages.length > 0 ? [{ ask, pages }] : [];
  });
}

/** The message that is due first: a question at once, and one reminder halfway. */
export function nextQuestion(asking: Asking): { ask: Ask; pages: string[]; at: number } | undefined {
  const halfway = (asking.startedAt + asking.until) / 2;
  return unanswered(asking)
    .filter(({ ask }) => ask.sent < 2 && !ask.unreachable)
    .map((open) => ({ ...open, at: Math.max(open.ask.retryAt, open.ask.sent === 0 ? 0 : halfway) }))
    .sort((a, b) => a.at - b.at)[0];
}

/** One owner and one page. `declined` is a handover whose nominee said no. */
export interface ReviewLine {
  page: string;
  who: string;
  answer: OwnerAnswer['answer'] | 'silent' | 'unreachable' | 'unsure' | 'declined';
  nominee?: string;
}

/**
 * What the review shows in its memo. If the lines do not all fit, answered ones are dropped first. The counts are
 * always whole.
 */
export interface ReviewStatus {
  until: number;
  lines: ReviewLine[];
  total: number;
  /** How many have no answer that counts. */
  open: number;
}

export function reviewStatusOf(asking: Asking): ReviewStatus {
  const { until, answers, unsure = [] } = asking;
  const nameOf = (person: Person) => (person.name ?? describePerson(person)).slice(0, 100);
  const open = unanswered(asking).flatMap(({ ask, pages }) =>
    pages.map((page): ReviewLine => {
      const isUnsure = unsure.some((it) => it.page === page && matchPerson(it.mayBe ?? {}, ask.person));
      return {
        page,
        who: nameOf(ask.person),
        answer: isUnsure ? 'unsure' : ask.unreachable ? 'unreachable' : 'silent',
      };
    }),
  );
  const answered = answers.map(
    ({ page, person, answer, nominee, isDeclined }): ReviewLine => ({
      page,
      who: nameOf(person),
      answer: isDeclined ? 'declined' : answer,
      nominee: nominee && nameOf(nominee),
    }),
  );
  const lines = [...open, ...answered];
  return { until, lines: firstThatFit(lines, 30_000), total: lines.length, open: open.length };
}
