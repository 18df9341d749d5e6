export const STATES = [
  'watching',
  'counting',
  'due',
  'proposed',
  'claiming',
  'declined',
  'cancelled',
  'frozen',
  'lapsed',
  'claimed',
  'retired',
] as const;
export type State = (typeof STATES)[number];

/** A clock runs, or will by itself, or a claim holds it. */
export function isActive(state: State | undefined): boolean {
  return state === 'watching' || state === 'claiming' || isRunning(state);
}

export function isRunning(state: State | undefined): boolean {
  return state === 'counting' || state === 'due' || state === 'proposed';
}

export function isResting(state: State | undefined): boolean {
  return state === 'declined' || state === 'cancelled';
}

export function isFrozen(state: State | undefined): boolean {
  return state === 'frozen' || state === 'lapsed';
}

export function isEnding(state: State | undefined): boolean {
  return isFrozen(state) || state === 'claimed' || state === 'retired';
}

/** Whether the page's workflow keeps running in this state. */
export function isOpen(state: State | undefined): boolean {
  return isActive(state) || isResting(state);
}
