/** Gathers what a message is written from, and picks the words for its reader. */

import { basename } from 'node:path';
import type { Settings } from '../config/schema.js';
import { readerOf } from '../lifecycle/audience.js';
import type { PageEvent } from '../lifecycle/events.js';
import { type OwedMessage, peopleToAsk } from '../lifecycle/messages.js';
import { leaversOf } from '../lifecycle/situation.js';
import { subjectOf } from '../lifecycle/subject.js';
import { type LapseView, viewOf } from '../lifecycle/view.js';
import { isLastReminder } from '../lifecycle/volume.js';
import type { World } from '../lifecycle/world.js';
import { serviceOf } from '../register/page/service.js';
import { type Usage, unknownUsage } from '../register/plans/usage.js';
import type { Register } from '../register/register.js';
import type { Briefing, Sender } from '../wording/about.js';
import { counterpartNews, counterpartOpening, counterpartReminder } from '../wording/counterpart-messages.js';
import { describeEvent } from '../wording/events.js';
import type { Message } from '../wording/message.js';
import { scopesAtStake, squadNews, squadOpening, squadReminder, workRequest } from '../wording/squad-messages.js';
import { successorReminder, successorRequest } from '../wording/successor-messages.js';
import type { ReadServices } from './services.js';

/** Who the messages are from. If neither the settings nor the pages name the service, its repository's name is used. */
export function senderOf({ register: settings, repository, slack }: Settings, register: Register | undefined): Sender {
  const named = register && serviceOf(register.pages);
  const service = settings.service ?? named?.name ?? basename(repository.github ?? repository.path ?? '');
  return {
    service,
    contact: named?.channel ?? (slack && { mention: `the ${service} team's channel`, id: slack.channel }),
  };
}

/**
 * Returns a function that writes the message about an event. Called with no event, it writes the opening message as
 * that should read now.
 */
export function writerFor(
  services: ReadServices,
  world: World,
  slug: string,
  owed: OwedMessage,
): (event?: PageEvent) => Promise<Message> {
  const { to, page } = owed;
  const { ledger, now, register } = world;
  const subject = subjectOf(world, slug);
  const reading = subject.key === page.key ? subject.reading : undefined;
  const view = viewOf(page, { ...world, slug, reading });
  const briefing: Briefing = {
    view,
    now,
    usage: [],
    sender: senderOf(services.config, register),
    about: { url: reading && services.files.urlOf(reading.page.path), whatBreaks: reading?.page.whatBreaks },
    owners: page.seen?.people ?? [],
  };
  const withUsage = async () => ({ ...briefing, usage: await usageOf(services, register, view) });
  const reader = readerOf(to);

  return async (event) => {
    const isLast = Boolean(event && isLastReminder(event));
    if (reader === 'person' || reader === 'mover') {
      const departures = leaversOf(ledger, page);
      const leavers = view.leavers.filter(
        (_, index) => departures[index] && peopleToAsk(departures[index], now).includes(to),
      );
      const asked = { isManager: reader === 'person', leavers, isCorrection: owed.event?.type === 'cancelled' };
      return (isLast ? successorReminder : successorRequest)(briefing, asked);
    }
    const isSquad = reader === 'squad' || reader === 'work-requests';
    if (!event) return (isSquad ? squadOpening : counterpartOpening)(await withUsage());
    if (event.type === 'reminder') {
      if (isSquad) return squadReminder(isLast ? await withUsage() : briefing, isLast);
      return counterpartReminder(
        briefing,
        isLast,
        reader === 'channel' ? services.config.pages[slug]?.mention : undefined,
      );
    }
    const said = describeEvent(event, ledger);
    if (reader === 'work-requests' && event.type === 'proposed') return workRequest(briefing, said);
    return isSquad ? squadNews(event.type, said, view) : counterpartNews(briefing, event, said);
  };
}

async function usageOf(
  { config, usage }: ReadServices,
  register: Register | undefined,
  view: LapseView,
): Promise<Usage[]> {
  const rows = scopesAtStake(view);
  if (!config.usage || rows.length === 0) return [];
  return register ? usage(register, rows) : unknownUsage(rows, 'the register cannot be read just now');
}
