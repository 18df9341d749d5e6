import type { OwnerAnswer } from '../lifecycle/asking.js';
import type { Person } from '../register/facts.js';
import type { Line } from './prose.js';

export interface Message {
  /** What a notification shows. */
  headline: string;
  paragraphs: Line[][];
  /** Lines below the paragraphs, each with buttons of its own. */
  rows?: { line: Line; buttons: Button[] }[];
  buttons?: Button[];
  /** The small print. */
  footnote?: Line;
}

export interface Button {
  action: keyof typeof BUTTONS;
  /** The page that a press is about. */
  subject: string;
  /** The nominee, the owner who is asked, or the leaver. */
  person?: Person;
  /** The owner who is to be replaced. */
  replaces?: Person;
  /** What `person` answered, for the squad to vouch for. */
  answered?: Pick<OwnerAnswer, 'answer' | 'nominee' | 'givenAt'>;
}

export interface ButtonText {
  label: string;
  /** It is a picker of people, and the label is its placeholder. */
  picksPerson?: true;
  style?: 'primary' | 'danger';
  confirm?: { title: string; text: string; confirm: string; deny: string };
}

/** Posted messages hold these names, so never change one. */
export const BUTTONS = {
  claim: {
    label: 'Claim',
    style: 'primary',
    confirm: {
      title: 'Become the owner?',
      text: 'Your name and email are proposed as its contact.',
      confirm: 'Claim it',
      deny: 'Not me',
    },
  },
  suggest: { label: 'Suggest someone', picksPerson: true },
  accept: { label: 'Accept', style: 'primary' },
  decline: { label: 'Decline' },
  mine: { label: 'Still mine', style: 'primary' },
  allMine: { label: 'All still mine', style: 'primary' },
  handOver: { label: 'Hand over', picksPerson: true },
  notMine: {
    label: 'Not mine',
    style: 'danger',
    confirm: {
      title: 'Give it up?',
      text: 'If nobody else owns it or takes it over in time, it may lose its write access.',
      confirm: 'Not mine',
      deny: 'Go back',
    },
  },
  exact: { label: 'Write my name exactly' },
  startClock: {
    label: 'Start the clock',
    style: 'danger',
    confirm: {
      title: 'Is it the same person?',
      text: 'The page is then treated as having lost this owner.',
      confirm: 'It is',
      deny: 'Go back',
    },
  },
  askSuccessor: {
    label: 'Ask for a successor',
    confirm: {
      title: 'Write to the leaver?',
      text: 'They get a direct message that mentions their last day. Make sure that they know of it.',
      confirm: 'Ask them',
      deny: 'Go back',
    },
  },
  vouch: {
    label: 'That is the owner',
    confirm: {
      title: 'Is it the same person?',
      text: 'Their answer then counts. If it was Not mine, that can start a clock.',
      confirm: 'It is',
      deny: 'Go back',
    },
  },
  dismiss: { label: 'Somebody else' },
  offboard: { label: 'Give this notice', style: 'danger' },
} satisfies Record<string, ButtonText>;

/** A message that begins with its headline in bold. Whatever is empty is left out. */
export function headed(
  headline: string,
  paragraphs: (Line | false | undefined)[][],
  more: Partial<Message> = {},
): Message {
  const filled = paragraphs.map((lines) =>
    lines.filter((line) => Array.isArray(line)).filter(({ length }) => length > 0),
  );
  return { headline, paragraphs: [[[{ strong: headline }]], ...filled.filter(({ length }) => length > 0)], ...more };
}

export function buttonsFor(subject: string, ...actions: Button['action'][]): Button[] {
  return actions.map((action) => ({ action, subject }));
}

/** A message that is nothing but this text. */
export function just(text: string): Message {
  return { headline: text, paragraphs: [[[text]]] };
}
