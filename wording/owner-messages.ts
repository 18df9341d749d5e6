/**
 * Questions to owners, and to people who might become one. Not answering starts no clock, so they must not threaten.
 */

import { isoMinute } from '../config/dates.js';
import type { Invitation, OwnerQuestion } from '../lifecycle/asking.js';
import { isOnePerson } from '../lifecycle/audience.js';
import { isFrozen, isRunning } from '../lifecycle/states.js';
import type { LapseView } from '../lifecycle/view.js';
import type { Person } from '../register/facts.js';
import { emailsIn, matchPerson } from '../register/person.js';
import { pageLink, type Sender, whereToAsk } from './about.js';
import { firstCodes } from './brevity.js';
import { inGroups } from './bulletins.js';
import { type Button, headed, type Message } from './message.js';
import { type Line, mentionOf, nameOf } from './prose.js';
import { byWhen, hasAccessAtStake } from './standing.js';

/** A page as its owner would know it. */
export interface System {
  page: string;
  url?: string;
  team?: string;
  /** The scopes that its clients may write with. Missing where that cannot be read. */
  writes?: string[];
}

const MOST_SCOPES = 8;

function mayWrite({ writes }: System): Line {
  if (!writes) return ['its access could not be listed'];
  if (writes.length === 0) return ['it has no write access'];
  return ['it may write with ', ...firstCodes(writes, MOST_SCOPES)];
}

interface Invited {
  system: System;
  sender: Sender;
  view?: LapseView;
  now: number;
  isForSquad: boolean;
}

export function invitationMessage(
  { page, by, nominee, replaces }: Invitation,
  { system, sender, view, now, isForSquad }: Invited,
): Message {
  const { service } = sender;
  const headline = nominee
    ? `${service}: would you ${replaces ? 'take over' : 'be the owner of'} ${page}?`
    : `${service}: who could be the owner of ${page}?`;
  const suggester = { mention: by.replace(/ \(.*\) in Slack$/, ''), email: emailsIn(by)[0] };
  const place =
    replaces &&
    (matchPerson(replaces, { name: suggester.mention, email: suggester.email })
      ? 'their place'
      : `the place of ${nameOf(replaces)}`);
  const why: Line = nominee
    ? ['You were suggested by ', suggester, place ? `, to take ${place}.` : '.']
    : [
        isForSquad
          ? 'Its team has no channel of its own that we know of, so please pass this on.'
          : 'We ask your team because it runs it.',
      ];
  const actions = nominee ? (['accept', 'decline'] as const) : (['claim', 'suggest'] as const);
  return headed(
    headline,
    [
      [
        [
          pageLink(page, system.url),
          `${system.team ? ` (${system.team})` : ''} works with ${service}, and `,
          ...mayWrite(system),
          '.',
        ],
        [...why, ' We need one person to tell before anything changes for it.'],
        [whatHangsOnIt(view, now)],
      ],
    ],
    {
      buttons: actions.map((action) => ({ action, subject: page, person: nominee, replaces })),
      footnote: whereToAsk(sender),
    },
  );
}

/** An invitation sets no deadline, but the page may have one already. */
function whatHangsOnIt(view: LapseView | undefined, now: number): string {
  if (view && isFrozen(view.state) && view.frozenScopes.length > 0)
    return 'It gets its write access back once it has an owner.';
  if (!view || !isRunning(view.state)) return 'There is no deadline.';
  return `It needs an owner ${byWhen(view, now)}${hasAccessAtStake(view) ? ', or it loses its write access' : ''}.`;
}

/** With their buttons, more systems would pass Slack's limit on a message's size. The rest follow in its thread. */
function withRows(first: Message, systems: System[], actions: Button['action'][], person: Person): Message[] {
  const [rows = [], ...more] = inGroups(
    systems.map((system) => ({
      line: [pageLink(system.page, system.url), ': ', ...mayWrite(system), '.'],
      buttons: actions.map((action) => ({ action, subject: system.page, person })),
    })),
  );
  const rest = more.length > 0 ? [[[`${systems.length - rows.length} more of them are in the thread.`]]] : [];
  return [
    { ...first, paragraphs: [...first.paragraphs, ...rest], rows },
    ...more.map((group) => headed('More of your systems', [], { rows: group })),
  ];
}

const theseSystems = ([first, ...others]: System[]) =>
  others.length > 0 ? `these ${others.length + 1} systems` : first?.page;

export function questionMessages(
  { person, to, until, isReminder }: OwnerQuestion,
  systems: System[],
  sender: Sender,
): Message[] {
  const { service } = sender;
  const isOne = systems.length === 1;
  const from = `${isReminder ? 'Reminder from ' : ''}${service}${isOnePerson(to) ? '' : `, for ${nameOf(person)}`}`;
  const why = `The ${service} team has you down as the owner, and checks that regularly. Still mine also confirms that ${isOne ? 'it needs' : 'each needs'} the access shown.`;
  const first = headed(
    `${from}: ${isOne ? 'is' : 'are'} ${theseSystems(systems)} still yours?`,
    [[!isReminder && [why], [`Please answer by ${isoMinute(until)}.`]]],
    {
      buttons: isOne ? [] : [{ action: 'allMine', subject: '', person }],
      footnote: ['With no answer, we ask your team, and access stays as it is. ', ...whereToAsk(sender)],
    },
  );
  return withRows(first, systems, ['mine', 'handOver', 'notMine'], person);
}

/** For a leaver who is still here. `asker` is the member of the squad who chose to send it. */
export function handoverMessages(
  { person, lastDay, asker }: { person: Person; lastDay?: string; asker: Person },
  systems: System[],
  sender: Sender,
): Message[] {
  const why: Line = [
    mentionOf(asker),
    ` of the ${sender.service} team asks, because you are the owner${lastDay ? ` until ${lastDay}` : ''}, and know best who could follow you.`,
  ];
  const first = headed(`${sender.service}: who should take over ${theseSystems(systems)} from you?`, [[why]], {
    footnote: [
      'Whoever you pick is asked to take your place, can say no, and is not told why. ',
      ...whereToAsk(sender),
    ],
  });
  return withRows(first, systems, ['handOver'], person);
}
