import picocolors from 'picocolors';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';

/** The library's own default would colour pipes on Windows and in CI. */
export const colors = picocolors.createColors(
  !NO_COLOR && (forced || (process.stdout.isTTY === true && TERM !== 'dumb')),
);

/** Control characters, which can move a terminal's cursor, and those that reverse the direction of text. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/** Text from a file, made safe to print. */
export function printable(text: string): string {
  return text.replace(CONTROLS, '');
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/**
 * Writes control characters as `\u001b` instead of dropping them. For exported data, from which nothing may be lost.
 */
export function spellControls(text: string): string {
  return text.replace(CONTROLS, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
