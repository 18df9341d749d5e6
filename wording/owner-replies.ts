/** The replies to an invitation or to an owner's answer, and how the audit records each. */

import { shellWord } from '../config/shell.js';
import type { AnswerResult, OwnerAnswer } from '../lifecycle/asking.js';
import type { Audience } from '../lifecycle/audience.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import type { Person } from '../register/facts.js';
import { describePerson } from '../register/person.js';
import { describeAudience } from './sentences.js';

export const OWNER_REPLIES = {
  ownsAlready: (person: Person) => `${describePerson(person)} owns it already.`,
  isLeaving: (person: Person) => `${describePerson(person)} has left or is leaving.`,
  notTheOwner: (person: Person, named: string) =>
    `The page does not name ${describePerson(person)} as its owner, but "${named.slice(0, 150)}". Only an owner can answer, and anybody can become one by claiming it.`,
  unsure: (owner: Person) =>
    `Thank you. The page says only "${describePerson(owner)}", so the squad is asked to confirm who that is. The answer counts once they have.`,
  recorded: (proposal?: { url?: string; branch?: string }) =>
    proposal?.branch
      ? `The change that sets Last reviewed is open for review: ${proposal.url ?? proposal.branch}`
      : 'Last reviewed needs no change.',
  hasLeftPage: (person: Person) =>
    `${describePerson(person)} has left this page, or is leaving it. If that is wrong, ask the squad to cancel the notice.`,
  asked: (to: Audience) => `Asked ${describeAudience(to)}. The page has its new owner only once somebody accepts.`,
  notSent: (reason: string) => `The invitation was not sent. ${reason}`,
  stillMine: 'Thank you. The page is marked as reviewed when the review closes.',
  noReview: 'No review is asking now, so there is nothing to record. The page still names you.',
  notMine: (owner: Person, bySquad: boolean) =>
    bySquad
      ? `The page is no longer ${describePerson(owner)}'s.`
      : 'Thank you. The squad is told that the page is no longer yours.',
  superseded: (person: Person) =>
    `That answer of ${describePerson(person)} may be out of date: the page has changed, or there has been a newer answer or a claim. Nothing was done. Ask them to answer again.`,
};

export const describeInvited = (to: Audience): string => `Invited ${describeAudience(to)}.`;

export function describeAnswer(given: OwnerAnswer, { result, message }: AnswerResult): string {
  const said =
    given.squad === 'reviews'
      ? 'The squad reviewed the page.'
      : `${whatWasAnswered(given)}${given.squad ? ' The squad vouched for that.' : ''}`;
  const outcome = { accepted: '', refused: ` Refused: ${message}`, pending: " It waits for the squad's word." };
  return said + outcome[result];
}

export function whatWasAnswered({
  person,
  answer,
  nominee,
}: Pick<OwnerAnswer, 'person' | 'answer' | 'nominee'>): string {
  const words = {
    mine: 'still theirs',
    'hand-over': nominee ? `handed over to ${describePerson(nominee)}` : 'handed over',
    'not-mine': 'not theirs',
  };
  return `${describePerson(person)} answered: ${words[answer]}.`;
}

export function needsSquadsWord(given: OwnerAnswer, owner: Person): SquadMessage {
  const text = `${whatWasAnswered(given)} The page says only "${describePerson(owner)}". The answer counts once you say that this is them.`;
  return { headline: `Is this the owner of ${given.page}?`, sections: [], answers: [{ ...given, text }] };
}

export function disownedWithoutClock(owner: Person, page: string, why: string): SquadMessage {
  return { headline: `${describePerson(owner)} says that ${page} is not theirs`, sections: [{ lines: [why] }] };
}

export function disownedExemptPage(owner: Person, page: string): SquadMessage {
  const line = `${describePerson(owner)} says that ${page} is not theirs. Its kind never lapses, so find it an owner: lapse invite ${shellWord(page)}`;
  return { headline: `${page} needs another owner`, sections: [{ lines: [line] }] };
}
