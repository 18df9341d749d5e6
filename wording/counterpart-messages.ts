/** What the counterpart's channel is told. The reader is on another team, and gives a message five seconds. */

import { isoMinute } from '../config/dates.js';
import type { PageEvent } from '../lifecycle/events.js';
import { isFrozen, isRunning } from '../lifecycle/states.js';
import { type LapseView, somebodyHasLeft } from '../lifecycle/view.js';
import { indexBy, unique } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import type { Usage } from '../register/plans/usage.js';
import { type Briefing, pageLink, whereToAsk } from './about.js';
import { firstCodes, withinWords } from './brevity.js';
import type { Said } from './events.js';
import { headed, type Message } from './message.js';
import { type Line, mentionOf } from './prose.js';
import { claimButtons, linkLine } from './squad-messages.js';
import {
  hasAccessAtStake,
  headlineOf,
  lastMoment,
  reminderHeadline,
  thoseGone,
  whatBreaks,
  whenItTakesEffect,
  whyNoOwner,
} from './standing.js';
import { briefUsage } from './usage.js';

const MOST_WORDS = 120;
const MOST_SCOPES = 10;

/** The thread's first message, which is rewritten as the lapse goes on. */
export function counterpartOpening(briefing: Briefing): Message {
  const { view, about, sender, usage } = briefing;
  const { page, state, atStake } = view;
  if (!isRunning(state)) return withinWords(MOST_WORDS, MOST_SCOPES, (detail) => standing(briefing, detail));
  const isByName = thoseGone(briefing).some(({ isMatchedByName }) => isMatchedByName);
  const loss = !atStake
    ? 'it loses its write access.'
    : atStake.length > 0
      ? 'it loses this write access:'
      : 'we have nobody to tell when something changes.';
  return withinWords(MOST_WORDS, MOST_SCOPES, (detail) =>
    headed(
      headlineOf(briefing),
      [
        [
          ["Your team's ", pageLink(page, about.url), ` uses ${sender.service}. ${whyNoOwner(briefing, 2 + detail)}`],
          [`Unless somebody takes it over, ${loss}`],
          ...scopeLines(atStake ?? [], detail, usage),
        ],
        [hasAccessAtStake(view) && whatBreaks(about.whatBreaks, 8 + 2 * detail)],
        [
          [
            detail > 1
              ? 'Is it yours now? Claim it, to be our contact. If not, suggest someone.'
              : 'Claim it, or suggest someone.',
          ],
        ],
      ],
      {
        buttons: buttonsOf(view),
        footnote: whereToAsk(sender, isByName ? 'Matched by name alone. Wrong person?' : undefined),
      },
    ),
  );
}

/** `group` is the id of the user group that the last reminder mentions. */
export function counterpartReminder(briefing: Briefing, isLast: boolean, group?: string): Message {
  const { view } = briefing;
  const effect = hasAccessAtStake(view) ? ', or it loses write access' : '';
  const lastCall: Line = [
    ...(group ? [{ mention: `@${group}`, id: group }, ' '] : []),
    `${whyNoOwner(briefing)} Claim it by ${isoMinute(lastMoment(view))}${effect}.`,
  ];
  const lines = isLast ? [lastCall, stopAsking(view.atStake ?? [])] : [[`One of your team should claim it${effect}.`]];
  return headed(reminderHeadline(briefing, isLast), [lines], { buttons: buttonsOf(view) });
}

export function counterpartNews(briefing: Briefing, { type }: PageEvent, { text }: Said): Message {
  const { view, sender } = briefing;
  const lead = `${sender.service}, about ${view.page}`;
  const aside = (words: string) => headed(`${lead}: ${words}`, []);
  if (type === 'warning') return headed(`${lead}: its access is affected`, [[[text]]], { buttons: buttonsOf(view) });
  if (type === 'renamed') return aside('we have renamed our record of this system. Nothing else has changed.');
  if (type === 'deployed') {
    const live = view.deployed.map(({ environment }) => environment).join(', ');
    const change = view.frozenScopes.length > 0 ? 'loss' : 'return';
    return aside(
      `the ${change} of its write access is ${live ? `now in effect in ${live}` : 'not in effect anywhere just now'}.`,
    );
  }
  const message = standing(briefing, MOST_SCOPES, LEADS[type]);
  return type === 'cancelled'
    ? headed(`Correction from ${message.headline}`, message.paragraphs.slice(1), { buttons: message.buttons })
    : message;
}

/** No Claim button while the lapse is only watching, because the page still has an owner. */
const buttonsOf = (view: LapseView) => (view.state === 'watching' ? [] : claimButtons(view));

/** What has happened, where the headline alone would puzzle the reader. */
const LEADS: Partial<Record<PageEvent['type'], string>> = {
  abandoned: 'The offer to take it over has fallen through.',
  refreshed: 'More access is at stake than we said before.',
  extended: 'You have been given more time.',
  reverted: 'The last change has been undone.',
};

function standing(briefing: Briefing, detail: number, lead?: string): Message {
  const lines = [lead ? [lead] : undefined, ...whatFollows(briefing, detail)];
  return headed(headlineOf(briefing), [lines], { buttons: buttonsOf(briefing.view) });
}

function whatFollows(briefing: Briefing, detail: number): (Line | false | undefined)[] {
  const { view, now, sender } = briefing;
  const { state, claim, proposal, atStake = [], frozenScopes } = view;
  const rotate = somebodyHasLeft(view, now) && ['Please rotate any client secret that the earlier owner knew.'];
  const link = proposal?.url ? linkLine(proposal) : undefined;
  if (state === 'claiming') {
    const thanks = (claim?.people ?? []).slice(0, 3).flatMap((person) => [', ', mentionOf(person)]);
    const restores = frozenScopes.length > 0 ? ', which also gives its write access back' : '';
    return [['Thank you', ...thanks, `. The ${sender.service} team now reviews the change${restores}.`], rotate, link];
  }
  if (state === 'claimed') {
    const restored = proposal?.kind === 'claim' && proposal.scopes.length > 0;
    const lacking = frozenScopes.length > 0 && [
      'Some write access is still missing. ',
      ...whereToAsk(sender, 'Need it?'),
    ];
    const done = restored ? `It gets its write access back. ${whenItTakesEffect(briefing)}` : 'Nothing more is needed.';
    return [lacking || [done]];
  }
  if (state === 'frozen')
    return [
      ...scopeLines(frozenScopes, detail),
      [`${whenItTakesEffect(briefing)} Claim it to get that access back.`],
      rotate,
    ];
  if (isFrozen(state) || state === 'declined') return [['If it is yours, please claim it.'], isFrozen(state) && rotate];
  if (!isRunning(state)) return [];
  if (state !== 'proposed') {
    const effect = hasAccessAtStake(view) ? ' to keep its write access' : '';
    return [[`${whyNoOwner(briefing)} Claim it${effect}, or suggest someone.`], ...scopeLines(atStake, detail)];
  }
  return [
    [
      `A change that ${atStake.length > 0 ? 'removes this access' : 'records this'} is open for review. Claim it now to stop that.`,
    ],
    ...scopeLines(atStake, detail),
    link,
  ];
}

/** A line for each client, with at most `most` scopes in all. */
function scopeLines(rows: PrincipalScopes[], most: number, usage: Usage[] = []): Line[] {
  const all = rows.flatMap(({ principal, scopes }) => scopes.map((scope) => ({ principal, scope })));
  const lines = [...indexBy(all.slice(0, most), ({ principal }) => [principal])].map(([principal, own]): Line => {
    const named = own.flatMap(({ scope }, index): Line => {
      const used = usage.find((it) => it.principal === principal && it.scope === scope);
      return [index > 0 ? ', ' : '', { code: scope }, used ? ` (${briefUsage(used)})` : ''];
    });
    return ['• ', { code: principal }, ': ', ...named];
  });
  return all.length > most ? [...lines, [`• and ${all.length - most} more`]] : lines;
}

function stopAsking(rows: PrincipalScopes[]): Line {
  const scopes = unique(rows.flatMap((row) => row.scopes));
  return scopes.length > 0
    ? [
        'If nobody does, it must stop asking for ',
        ...firstCodes(scopes, MOST_SCOPES),
        ' in its token requests, or its reads can break too.',
      ]
    : [];
}
