/** Asks a leaver's manager, or an owner who has moved teams, to name a successor. It avoids this tool's own terms. */

import { isRunning } from '../lifecycle/states.js';
import type { Leaver } from '../lifecycle/view.js';
import { type Briefing, pageLink, whereToAsk } from './about.js';
import { buttonsFor, headed, type Message } from './message.js';
import {
  byWhen,
  hasAccessAtStake,
  headlineOf,
  namesOf,
  reminderHeadline,
  whatBreaks,
  whenItTakesEffect,
} from './standing.js';

export interface Asked {
  isManager: boolean;
  /** Whose departure is the reason to ask them. Empty once that has been taken back. */
  leavers: Leaver[];
  isCorrection: boolean;
}

/** The first message, which is rewritten as the lapse goes on. Once no clock runs, it gives the outcome. */
export function successorRequest(briefing: Briefing, asked: Asked): Message {
  const { view, about, sender } = briefing;
  const { page, state } = view;
  if (asked.leavers.length === 0 && state !== 'claimed' && state !== 'retired' && state !== 'frozen') {
    return asked.isCorrection
      ? headed(`Correction from ${sender.service}: please disregard our message about ${page}`, [[NOTHING_NEEDED]])
      : headed(`${sender.service}: nothing more is needed from you about ${page}`, []);
  }
  if (!isRunning(state)) return outcome(briefing);
  return headed(
    `${sender.service}: who should take over ${page}?`,
    [
      [[pageLink(page, about.url), ` uses ${sender.service}. ${whyYou(asked)}`], [whatIsAsked(briefing)]],
      [hasAccessAtStake(view) && whatBreaks(about.whatBreaks, 30)],
    ],
    {
      buttons: buttonsFor(page, 'suggest'),
      footnote: [
        `Whoever you pick is asked, and can say no. ${asked.isManager ? 'You can pick yourself. ' : ''}`,
        ...whereToAsk(sender, asked.isManager ? 'Not your report?' : 'Still yours?'),
      ],
    },
  );
}

export function successorReminder(briefing: Briefing, asked: Asked): Message {
  return headed(reminderHeadline(briefing, true), [[[whyYou(asked)], [whatIsAsked(briefing)]]], {
    buttons: buttonsFor(briefing.view.page, 'suggest'),
  });
}

const NOTHING_NEEDED = ['Nothing more is needed from you.'];

function whyYou({ isManager, leavers }: Asked): string {
  if (!isManager) return 'You were its owner, and we have been told that you no longer look after it.';
  const names = namesOf(leavers.map(({ person }) => person));
  const [has, looks] = leavers.length > 1 ? ['have', 'look'] : ['has', 'looks'];
  const why = `We ask you as ${leavers.length > 1 ? 'their' : `${names}'s`} manager.`;
  if (leavers.some(({ isTakenBack }) => isTakenBack))
    return `It is not clear whether ${names} still ${looks} after it. ${why}`;
  return `${names} ${leavers.some(({ isMove }) => isMove) ? `no longer ${looks} after it` : `owned it, and ${has} left`}. ${why}`;
}

function whatIsAsked({ view, now, sender }: Briefing): string {
  const effect = hasAccessAtStake(view) ? ` Without an owner, it loses its write access to ${sender.service}.` : '';
  return `Please suggest someone ${byWhen(view, now)}.${effect}`;
}

function outcome(briefing: Briefing): Message {
  const { page, state } = briefing.view;
  if (state !== 'frozen' && state !== 'lapsed' && state !== 'declined')
    return headed(headlineOf(briefing), [[NOTHING_NEEDED]]);
  const text =
    state === 'frozen'
      ? `${whenItTakesEffect(briefing)} It gets that access back once somebody takes it over, so please suggest someone.`
      : 'If you know who should take it over, please suggest them.';
  return headed(headlineOf(briefing), [[[text]]], { buttons: buttonsFor(page, 'suggest') });
}
