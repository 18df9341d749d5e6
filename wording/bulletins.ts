/** Messages to the squad that belong to no lapse. */

import type { Section, SquadMessage } from '../lifecycle/reports.js';
import { headed, type Message } from './message.js';
import { escapeSlack, type Line } from './prose.js';

/** Slack refuses a message from about 11,000 characters, escapes and buttons included. */
const PART_LIMIT = 7000;
const LINE_LIMIT = 1000;
const ROWS_IN_A_PART = 5;

export function bulletinMessage({ headline, sections, details, matches = [], answers = [] }: SquadMessage): Message {
  const paragraphs = sections.map(({ heading, lines, more }): Line[] => [
    ...(heading ? [[{ strong: heading }]] : []),
    ...lines.map((line) => [`• ${line}`]),
    ...(more ? [[`… and ${more} more`]] : []),
  ]);
  const rows: Message['rows'] = [
    ...matches.map(({ page, text, leaver }) => ({
      line: [`• ${page}: ${text}`],
      buttons: (['startClock', 'dismiss'] as const).map((action) => ({ action, subject: page, person: leaver })),
    })),
    ...answers.map(({ page, text, person, answer, nominee, givenAt }) => ({
      line: [`• ${page}: ${text}`],
      buttons: [{ action: 'vouch' as const, subject: page, person, answered: { answer, nominee, givenAt } }],
    })),
  ];
  return headed(headline, paragraphs, { rows, footnote: details && ['The details are in the thread.'] });
}

/** A long message as several, with nothing left out. The first is the post, and the others go into its thread. */
export function inParts({
  headline,
  sections,
  details = [],
  matches = [],
  answers = [],
}: SquadMessage): SquadMessage[] {
  const [first = [], ...others] = packed(sections);
  const rows = [
    ...inGroups(matches).map((group) => ({ matches: group })),
    ...inGroups(answers).map((group) => ({ answers: group })),
  ];
  const firstRows = sizeOf(first.flatMap(({ lines }) => lines)) <= PART_LIMIT / 4 ? rows.shift() : undefined;
  const replies = [...rows, ...[...others, ...packed(details)].map((part) => ({ sections: part }))];
  return [
    { headline, sections: first, ...firstRows, ...(replies.length > 0 && { details: [] }) },
    ...replies.map((reply, index) => ({
      headline: replies.length > 1 ? `Details, part ${index + 1} of ${replies.length}` : 'Details',
      sections: [],
      ...reply,
    })),
  ];
}

const sizeOf = (lines: string[]) => lines.reduce((sum, line) => sum + JSON.stringify(escapeSlack(line)).length + 2, 0);

export function inGroups<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / ROWS_IN_A_PART) }, (_, at) =>
    items.slice(at * ROWS_IN_A_PART, (at + 1) * ROWS_IN_A_PART),
  );
}

/** The sections, filled into as few parts as will hold them. One that is split has its heading in each. */
function packed(sections: Section[]): Section[][] {
  const parts: Section[][] = [];
  let size = Infinity;
  for (const { heading, lines, more } of sections) {
    let section: Section | undefined;
    for (const line of lines.map((text) => text.slice(0, LINE_LIMIT))) {
      if (size + sizeOf([line]) > PART_LIMIT) {
        parts.push([]);
        [size, section] = [0, undefined];
      }
      if (!section) {
        section = { heading, lines: [] };
        parts.at(-1)?.push(section);
      }
      section.lines.push(line);
      size += sizeOf([line]);
    }
    if (section) section.more = more;
  }
  return parts;
}
