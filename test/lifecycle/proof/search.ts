import { begin, next, type Story } from './judge.js';
import { applies, type Event, type PageId } from './oracle.js';

const PAGES: PageId[] = ['a', 'b'];
const onEachPage = (...kinds: string[]) => PAGES.flatMap((page) => kinds.map((is) => ({ is, page }) as Event));

function everydayEvents(people: string[]): Event[] {
  const fields = [[], ...people.map((who) => [who]), people.slice(0, 2)];
  return [
    ...people.map((who) => ({ is: 'leave', who }) as Event),
    ...people.flatMap((who) => PAGES.flatMap((page) => ['move', 'claim'].map((is) => ({ is, who, page }) as Event))),
    ...PAGES.flatMap((page) => fields.map((names) => ({ is: 'edit', page, names }) as Event)),
    ...onEachPage('cancel', 'start', 'merge', 'close', 'restore', 'revert'),
    { is: 'wait', days: 31 },
  ];
}

/** Tries every sequence of this many everyday events, over two people. Returns how many sequences it has judged. */
export function everySequence(story: Story, depth: number, events = everydayEvents(['mara', 'tomas'])): number {
  if (depth === 0) return 0;
  return events
    .filter((event) => applies(story.model, event))
    .reduce((count, event) => count + 1 + everySequence(next(story, event), depth - 1, events), 0);
}

/** Where the searches begin: an untouched register, and others from which a few events reach the later states. */
export function beginnings(): Record<string, Story> {
  const after = (story: Story, ...events: Event[]) => events.reduce((it, event) => next(it, event), story);
  const due = after(begin(['mara'], ['mara']), { is: 'leave', who: 'mara' }, { is: 'wait', days: 31 });
  return {
    'an untouched register': begin(['mara'], ['mara', 'tomas']),
    'two open freezes': due,
    'a merged freeze': after(due, { is: 'merge', page: 'a' }),
  };
}

const PEOPLE = ['mara', 'tomas', 'yuna'];
const ALL: Event[] = [
  ...everydayEvents(PEOPLE),
  ...PEOPLE.flatMap((who) => ['resign', 'backdate'].map((is) => ({ is, who }) as Event)),
  ...PEOPLE.flatMap((who) => PAGES.map((page) => ({ is: 'cancel-person', who, page }) as Event)),
  ...onEachPage('rename', 'delete', 'return'),
  ...[3, 8, 26].map((days) => ({ is: 'wait', days }) as Event),
  { is: 'undo' },
  { is: 'lose-temporal' },
];
const WEIGHTS: Record<string, number> = {
  merge: 5,
  wait: 4,
  restore: 4,
  return: 4,
  leave: 2,
  close: 2,
  revert: 2,
  edit: 2,
};

/** One long sequence of all kinds of event. The same seed always gives the same one. */
export function randomStory(seed: number, length: number): Story {
  let state = seed;
  const pick = <Item>(items: Item[]) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor(((Math.imul(state ^ (state >>> 15), 2246822519) >>> 0) / 2 ** 32) * items.length)];
  };
  const owners = () => pick([['mara'], ['mara'], ['tomas'], ['mara', 'tomas']]);
  let story = begin(owners(), owners());
  while (story.events.length < length) {
    const possible = ALL.filter((event) => applies(story.model, event));
    const kind = pick([...new Set(possible.map(({ is }) => is))].flatMap((is) => Array(WEIGHTS[is] ?? 1).fill(is)));
    story = next(story, pick(possible.filter(({ is }) => is === kind)), { isThorough: true });
  }
  return story;
}
