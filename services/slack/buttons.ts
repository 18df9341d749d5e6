/**
 * Writes a button for Slack, and reads it back from a click. Old messages keep their buttons, so only add to this
 * format.
 */

import type { ActionsBlock, Button as SlackButton, UsersSelect } from '@slack/web-api';
import { z } from 'zod';
import { ANSWER_KINDS } from '../../lifecycle/answer-kinds.js';
import type { Person } from '../../register/facts.js';
import { BUTTONS, type Button, type ButtonText } from '../../wording/message.js';

const VALUE_LIMIT = 2000;
/** Of the 255 characters in an id, this leaves room for its prefix. */
const ID_ROOM = 230;

const plain = (text: string) => ({ type: 'plain_text', text }) as const;
const textOf = ({ action }: Button): ButtonText => BUTTONS[action];

/**
 * What a button is about. It includes the register's name, because another register may have a page of the same name.
 */
function referenceTo({ subject, person, replaces, answered }: Button, register: string): string {
  const people = person || replaces ? `?${JSON.stringify({ person, replaces, answered })}` : '';
  return `${register}/${encodeURIComponent(subject)}${people}`;
}

/**
 * A picker of people, unlike a button, has no `value`. Its reference is stored in the block's id instead, and any
 * overflow in its action id, so a block can hold only one picker. A button whose reference is too long is left out,
 * since Slack would refuse the whole message.
 */
export function toActions(buttons: Button[], register: string, position: number): ActionsBlock[] {
  let head = '';
  const elements = buttons.flatMap((button): (SlackButton | UsersSelect)[] => {
    const { label, picksPerson, style, confirm: ask } = textOf(button);
    const action_id = `lapse_${button.action}`;
    if (picksPerson) {
      const reference = referenceTo(
        { ...button, person: brief(button.person), replaces: brief(button.replaces) },
        register,
      );
      if (head || reference.length > 2 * ID_ROOM) return [];
      head = reference.slice(0, ID_ROOM);
      const tail = reference.slice(ID_ROOM);
      return [
        { type: 'users_select', action_id: tail ? `${action_id}:${tail}` : action_id, placeholder: plain(label) },
      ];
    }
    const value = referenceTo(button, register);
    const confirm = ask && {
      title: plain(ask.title),
      text: plain(ask.text),
      confirm: plain(ask.confirm),
      deny: plain(ask.deny),
    };
    return value.length > VALUE_LIMIT ? [] : [{ type: 'button', action_id, style, text: plain(label), value, confirm }];
  });
  return elements.length > 0 ? [{ type: 'actions', block_id: `${position}:${head}`, elements }] : [];
}

const brief = (person?: Person): Person | undefined => (person?.email ? { email: person.email } : person);

const personSchema = z.object({ name: z.string(), email: z.string(), github: z.string() }).partial();
const answerSchema = z.object({
  answer: z.enum(ANSWER_KINDS),
  nominee: personSchema.optional(),
  givenAt: z.number().optional(),
});
const peopleSchema = z.object({ person: personSchema, replaces: personSchema, answered: answerSchema }).partial();

/** The button that was pressed, unless it is another register's or a later release's. */
export function readButton(
  { action_id, block_id = '', value }: { action_id: string; block_id?: string; value?: string },
  register: string,
): Button | undefined {
  const [, action = '', tail = ''] = /^lapse_(\w+):?(.*)$/s.exec(action_id) ?? [];
  const reference = value ?? block_id.replace(/^\d+:/, '') + tail;
  if (!Object.hasOwn(BUTTONS, action) || !reference.startsWith(`${register}/`)) return undefined;
  const [subject = '', people = '{}'] = reference.slice(register.length + 1).split(/\?(.*)/s);
  return {
    action: action as Button['action'],
    subject: decodeURIComponent(subject),
    ...peopleSchema.parse(JSON.parse(people)),
  };
}
