/** What a stranger needs to be told first: who is writing, about which system, and where to ask. */

import type { LapseView } from '../lifecycle/view.js';
import type { Person } from '../register/facts.js';
import type { Usage } from '../register/plans/usage.js';
import type { Line, Span } from './prose.js';

export interface Sender {
  service: string;
  /** The squad's channel. */
  contact?: Span;
}

/** What messages take from the page itself. Both are missing while it cannot be read. */
interface AboutPage {
  url?: string;
  whatBreaks?: string;
}

/** All that a message about a lapse is written from. */
export interface Briefing {
  view: LapseView;
  now: number;
  usage: Usage[];
  sender: Sender;
  about: AboutPage;
  /** Whom the page names. */
  owners: Person[];
}

export const pageLink = (page: string, url: string | undefined): Span =>
  url ? { link: url, text: page } : { code: page };

/** `question` is what the reader may want to say, such as "Questions?". */
export function whereToAsk({ service, contact }: Sender, question = 'Questions?'): Line {
  return contact ? [`${question} Ask in `, contact, '.'] : [`${question} Ask the ${service} team.`];
}
