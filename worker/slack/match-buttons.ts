/** The squad's verdict on a possible match. */

import { perform } from '../../client/commands.js';
import { LapseError } from '../../config/errors.js';
import { shellWord } from '../../config/shell.js';
import { isActive } from '../../lifecycle/states.js';
import { describePerson } from '../../register/person.js';
import { just } from '../../wording/message.js';
import { requireSquadMember } from './colleague.js';
import { type Handler, tellSquadOnce } from './press.js';

export const startClock: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const { id, by, page, button } = press;
  const { result, message } = await perform(services.temporal, page, {
    type: 'match',
    id,
    by,
    leaver: button.person ?? {},
  });
  if (result === 'refused') throw new LapseError(message);
  const text = `${press.by} says that ${describePerson(press.button.person ?? {})} owned ${press.page}. ${message}`;
  await tellSquadOnce(services, press, text, press.thread);
  return just(message);
};

export const dismiss: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const { by, page, button, thread } = press;
  const state = (await services.lapses.describe(page))?.state;
  const effect = isActive(state)
    ? `Its lapse is ${state}, and this does not stop it. To do that, run: lapse cancel ${shellWord(page)} --reason "…"`
    : 'No clock was started.';
  await tellSquadOnce(
    services,
    press,
    `${by} says that ${page} does not mean ${describePerson(button.person ?? {})}. ${effect}`,
    thread,
  );
  return just(effect);
};
