import type { BlockAction, ButtonAction, UsersSelectAction } from '@slack/bolt';
import type { Lapses } from '../../client/lapses.js';
import { SQUAD } from '../../lifecycle/audience.js';
import { describePerson } from '../../register/person.js';
import { readButton } from '../../services/slack/buttons.js';
import { type Button, just, type Message } from '../../wording/message.js';
import type { SlackServices } from '../services.js';
import { accept, claim, decline, exact, suggest } from './claim-buttons.js';
import { colleague, refuseLeaver, requireEmail } from './colleague.js';
import { dismiss, startClock } from './match-buttons.js';
import { offboard } from './offboard-command.js';
import type { Handler } from './press.js';
import { allMine, handOver, mine, notMine, vouch } from './review-buttons.js';
import { askSuccessor } from './successor-button.js';

export type Click = BlockAction<ButtonAction | UsersSelectAction>;

const HANDLERS: Record<Button['action'], Handler> = {
  claim,
  suggest,
  accept,
  decline,
  exact,
  mine,
  allMine,
  handOver,
  notMine,
  startClock,
  dismiss,
  vouch,
  askSuccessor,
  offboard,
};

export const clickId = ({ user, actions }: Click): string => `slack-${user.id}-${actions[0]?.action_ts}`;

/** Returns what the clicker is told in private. */
export async function answerClick(services: SlackServices, click: Click): Promise<Message> {
  const { temporal, lapses, slack, config } = services;
  const {
    user,
    channel,
    message,
    actions: [action],
  } = click;
  const button = action && readButton(action, temporal.register);
  if (!button)
    return just('This button belongs to another register, which needs a Slack app of its own. Please tell the squad.');
  const clicker = await colleague(slack, user.id);
  if (!clicker) return just('Only a full member of this workspace can do that: not a guest, a bot or a visitor.');
  requireEmail(clicker);
  // Skip this check for a claim, which must be stored at once. The lapse refuses a leaver's claim itself.
  if (button.action !== 'claim')
    await refuseLeaver(services, clicker, { untilLastDay: ['handOver', 'suggest'].includes(button.action) });

  const audience = channel?.id === config.slack?.channel ? SQUAD : (`channel:${channel?.id}` as const);
  return HANDLERS[button.action](services, {
    id: clickId(click),
    button,
    page: button.subject && (await presentName(lapses, button.subject)),
    user: user.id,
    clicker,
    by: `${describePerson(clicker)} in Slack`,
    picked: action.type === 'users_select' ? action.selected_user : undefined,
    thread: channel && message && { audience, channel: channel.id, ts: message.thread_ts ?? message.ts },
  });
}

/** An old message's button names the page as it was then called. */
async function presentName(lapses: Lapses, page: string, earlier: string[] = []): Promise<string> {
  const next = (await lapses.describe(page))?.view.renamedTo;
  return next && !earlier.includes(next) ? presentName(lapses, next, [...earlier, page]) : page;
}
