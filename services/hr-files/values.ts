import { LapseError } from '../../config/errors.js';
import type { Entry } from './types.js';

const PLACEHOLDER = /^(?:[-–—?]+|#?n\/?a|n\.a\.|none|null|nil|nan|\\n)$/i;
const PLAIN = /^(?:[!-~]+(?: [!-~]+){0,9})?$/;
// Joiners stay, since they are part of a name's spelling in some scripts.
const INVISIBLE = /(?!\p{Join_Control})\p{Cf}/gu;
const SPACES = /[\s\p{Cc}]+/gu;
const EMAIL = /^[^@]+@[^@.]+(?:\.[^@.]+)+$/;

/** A cell without its invisible characters and odd spaces. Undefined when it only says that there is nothing. */
export function tidy(cell = ''): string | undefined {
  const text = PLAIN.test(cell) ? cell : cell.replace(INVISIBLE, '').replace(SPACES, ' ').trim().normalize();
  return text === '' || PLACEHOLDER.test(text) ? undefined : text;
}

export interface Cell {
  heading: string;
  text: string;
}

/** The cells under these headings that hold something, tidied, in the headings' order. */
export function filledCells(cells: Entry['cells'], headings: string[] = []): Cell[] {
  return headings.flatMap((heading) => {
    const text = tidy(cells.get(heading));
    return text === undefined ? [] : [{ heading, text }];
  });
}

/** Takes whole words only. A search for addresses in prose would read `r&d@example.com` as `d@example.com`. */
export function cellEmails(text: string): string[] {
  return (
    text
      .toLowerCase()
      // Microsoft 365 joins a mailbox's addresses as `SMTP:a@example.com+smtp:b@example.com`.
      .replace(/\+(?=\w+:)/g, ' ')
      .split(/[\s,;:|<>()[\]{}"]+/)
      .filter((word) => EMAIL.test(word))
      .map((word) => word.replace(/^'|'$/g, ''))
  );
}

export function readLogin(text: string): string {
  const login = /^(?:'?@|(?:https?:\/\/)?(?:www\.)?github\.com\/)?([\w-]{1,39})\/?$/i.exec(text)?.[1];
  if (!login) throw new LapseError('is not a GitHub login. Write it as octocat.');
  return login;
}

/** A heading, or a date, as a message may show it. Other cells may say why somebody left, and are never shown. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
