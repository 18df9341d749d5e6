/** What is said to owners, and to people who might become one. None of it threatens: no clock hangs on an answer. */

import { isoDay } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import { type Asking, type Invitation, type OwnerAnswer, type OwnerQuestion, unanswered } from '../lifecycle/asking.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { describePerson } from '../register/person.js';
import type { Message } from './message.js';
import { codes, type Line, toMarkdown } from './prose.js';
import type { Description } from './pull-request.js';

/** With their buttons, more would pass Slack's limit on a message's size. */
const MOST_ROWS = 5;

const claimLine = (page: string, more = ''): Line => [
  { code: `lapse claim ${shellWord(page)} --owner "Your Name (you@example.com)"${more}` },
];

export function invitationMessage(
  { page, by, nominee, replaces }: Invitation,
  { team, url }: { team?: string; url?: string },
): Message {
  const headline = nominee
    ? `${by} asks whether you would ${replaces ? 'take over' : 'be the owner of'} ${page}`
    : `Who could be the owner of ${page}?`;
  const lines: Line[] = [
    [
      url ? { link: url, text: page } : { code: page },
      `${team ? `, run by ${team},` : ''} is a system that uses our service. Its owner is the person whom we contact about it.`,
    ],
    ...(replaces ? [[`You would take the place of ${describePerson(replaces)}.`]] : []),
    [
      'There is no deadline, and nothing changes until somebody says yes. Answer in Slack, or run ',
      ...claimLine(
        page,
        replaces ? ` --instead-of ${shellWord(replaces.email ?? replaces.name ?? `@${replaces.github}`)}` : '',
      ),
      '.',
    ],
  ];
  const actions = nominee ? (['accept', 'decline'] as const) : (['claim', 'suggest'] as const);
  return {
    headline,
    paragraphs: [[[{ strong: headline }]], lines],
    buttons: actions.map((action) => ({ action, subject: page, person: nominee, replaces })),
  };
}

export function questionMessage({ person, pages, until, isReminder }: OwnerQuestion): Message {
  const what = pages.length === 1 ? `is ${pages[0]}` : `are these ${pages.length} systems`;
  const headline = `${isReminder ? 'Reminder for' : 'A question for'} ${describePerson(person)}: ${what} still yours?`;
  const confirm = `lapse confirm ${shellWord((pages.length === 1 && pages[0]) || 'PAGE')} --person ${person.email ?? 'you@example.com'}`;
  const lines: Line[] = [
    [
      `Our register names you as the person to contact. Please answer by ${isoDay(until)}. If you do not, nothing happens.`,
    ],
    ['Without Slack, run ', { code: confirm }, '.'],
    ...(pages.length > MOST_ROWS ? [['Also yours: ', ...codes(pages.slice(MOST_ROWS))]] : []),
  ];
  const rows = pages.slice(0, MOST_ROWS).map((page) => ({
    line: [{ code: page }],
    buttons: (['mine', 'handOver', 'notMine'] as const).map((action) => ({ action, subject: page, person })),
  }));
  return {
    headline,
    paragraphs: [[[{ strong: headline }]], lines],
    rows,
    buttons: pages.length > 1 ? [{ action: 'allMine', subject: '', person }] : [],
  };
}

export function describeReviewDates(dates: { page: string; who: string; day: string }[]): Description {
  const shown = dates
    .slice(0, 200)
    .map(({ page, who, day }) => `- ${toMarkdown([{ code: page }, `: ${who.slice(0, 150)}, on ${day}`])}`);
  const more = dates.length > shown.length ? [`- … and ${dates.length - shown.length} more`] : [];
  return {
    title: 'Record the pages whose owners confirmed in the review',
    body: [
      'These owners said that the page is still theirs. Only `Last reviewed` changes.',
      '',
      ...shown,
      ...more,
    ].join('\n'),
  };
}

export function askingOutcome(
  asking: Asking,
  proposal: { branch: string; url?: string; warning?: string } | undefined,
): SquadMessage {
  const section = (heading: string, all: string[]) => ({
    heading: `${heading} (${all.length})`,
    lines: all.slice(0, 15),
    more: Math.max(all.length - 15, 0),
  });
  const answered = (kind: OwnerAnswer['answer']) =>
    asking.answers
      .filter(({ answer }) => answer === kind)
      .map(
        ({ page, person, nominee }) =>
          `${page}: ${describePerson(person)}${nominee ? `, who invited ${describePerson(nominee)}` : ''}`,
      );
  const open = (reached: boolean) =>
    unanswered(asking)
      .filter(({ ask }) => ask.sent > 0 === reached)
      .map(
        ({ ask, pages }) =>
          `${pages.join(', ').slice(0, 200)}: ${describePerson(ask.person)}${reached ? '' : `. ${ask.unreachable ?? 'Slack did not take the message.'}`}`,
      );
  const record = proposal
    ? [
        `The change that sets Last reviewed is open for review: ${proposal.url ?? proposal.branch}`,
        ...(proposal.warning ? [proposal.warning] : []),
      ]
    : [];
  return {
    headline: `The owners have answered the review: ${answered('mine').length} confirmed, ${unanswered(asking).length} silent`,
    sections: [
      { lines: record },
      section('Not theirs, so a notice was given for the page', answered('not-mine')),
      section('Being handed over', answered('hand-over')),
      section('Silent, which starts nothing: ask their team', open(true)),
      section('Could not be reached', open(false)),
      section('Still theirs', answered('mine')),
    ].filter(({ lines }) => lines.length > 0),
  };
}
