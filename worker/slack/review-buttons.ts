/** An owner's answers to the review. It is the clicker who answers, unless the squad vouches for somebody. */

import { readWorld } from '../../activities/world.js';
import { answer } from '../../client/owners.js';
import { ownerFor } from '../../lifecycle/answers.js';
import type { OwnerAnswer } from '../../lifecycle/asking.js';
import { describePerson, matchPerson } from '../../register/person.js';
import { buttonsFor, just, type Message } from '../../wording/message.js';
import type { SlackServices } from '../services.js';
import { requireSquadMember } from './colleague.js';
import { type Handler, type Press, pickedPerson, requireAddressee, tellSquadOnce } from './press.js';

async function answerFor(
  services: SlackServices,
  press: Press,
  given: Pick<OwnerAnswer, 'answer' | 'nominee'>,
): Promise<Message> {
  const { id, page, by, clicker } = press;
  const { message, typedAs, offersClaim } = await answer(
    services.temporal,
    { ...given, page, by, person: clicker },
    id,
  );
  const rows: Message['rows'] = typedAs && [
    {
      line: [
        { code: page },
        ` names you as "${describePerson(typedAs)}", with no email, so we could miss it when you leave.`,
      ],
      buttons: [{ action: 'exact', subject: page, person: clicker, replaces: typedAs }],
    },
  ];
  return { ...just(`${page}: ${message}`), rows, buttons: offersClaim ? buttonsFor(page, 'claim', 'suggest') : [] };
}

const answering =
  (kind: OwnerAnswer['answer']): Handler =>
  async (services, press) => {
    requireAddressee(press);
    const nominee = kind === 'hand-over' ? await pickedPerson(services, press) : undefined;
    return answerFor(services, press, { answer: kind, nominee });
  };

export const mine = answering('mine');
export const handOver = answering('hand-over');
export const notMine = answering('not-mine');

/** The squad confirms that the person who answered is the owner, where the page names its owner too loosely to tell. */
export const vouch: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const {
    id,
    page,
    by,
    thread,
    button: { person = {}, answered = { answer: 'mine' } },
  } = press;
  const { result, message } = await answer(services.temporal, { ...answered, page, by, person, squad: 'vouches' }, id);
  if (result === 'accepted')
    await tellSquadOnce(
      services,
      press,
      `${by} says that ${page} means ${describePerson(person)}, so their answer counts.`,
      thread,
    );
  return just(`${page}: ${message}`);
};

export const allMine: Handler = async (services, press) => {
  requireAddressee(press);
  const { clicker, button } = press;
  const world = await readWorld(services);
  const pages = [...world.register.pages.values()].filter((page) => {
    const found = ownerFor(world, page, clicker);
    if (!found) return false;
    // A similar name on another page may be somebody else's. So take only sure matches, or the very name that was
    // asked.
    return button.person?.email ? found.isSure : matchPerson(found.owner, button.person ?? {});
  });
  if (pages.length === 0) return just('None of these pages names you as its owner, and only an owner can answer.');
  const replies = await Promise.all(
    pages.map(({ slug }) =>
      answerFor(services, { ...press, page: slug, id: `${press.id}-${slug}` }, { answer: 'mine' }),
    ),
  );
  return {
    headline: replies.map(({ headline }) => headline).join(' '),
    paragraphs: [replies.flatMap(({ paragraphs }) => paragraphs.flat())],
    rows: replies.flatMap(({ rows = [] }) => rows),
  };
};
