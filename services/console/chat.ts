import { WORK_REQUESTS } from '../../lifecycle/audience.js';
import { toPlain } from '../../wording/prose.js';
import { describeAudience } from '../../wording/sentences.js';
import type { Chat } from '../chat.js';

/** Stands in for Slack. Every audience would read the same words here, so a copy is one line. */
export function consoleChat(write: (text: string) => void): Chat {
  return {
    async ensurePosted({ to, key }, { headline, paragraphs, rows = [] }) {
      const isCopy = /^(?:channel|person):/.test(to) || to === WORK_REQUESTS;
      const lines = isCopy
        ? []
        : [...paragraphs.flat(), ...rows.map(({ line }) => line)].map((line) => `    ${toPlain(line)}`);
      write([`[to ${toPlain([describeAudience(to), '] ', isCopy ? headline : ''])}`.trimEnd(), ...lines].join('\n'));
      return { channel: to, ts: key };
    },
    replace: async () => {},
  };
}
