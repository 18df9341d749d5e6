/** The squad's own service, which pages name in a field such as `Depot owner`. */

import { indexBy, memoize } from '../collections.js';
import { plainText } from '../markdown.js';
import type { Layout } from './layout.js';
import { channelIn } from './owner.js';

export interface Service {
  name: string;
  /** The `#name` in that field, where a stranger can ask. */
  channel?: string;
}

const OWNER_LABEL = /^(.+?)[ -]owner(?:s|\(s\))?$/i;
/** In `Technical owner`, the word says what kind of owner, and names no service. */
const NO_SERVICE =
  /^(?:counterpart|previous|former|backup)\b|^(?:our|home|internal|local|service|system|squad|team|page|document|code|data|technical|business|product)(?:[ -]side)?$/i;

export function serviceIn({ fields }: Layout): Service | undefined {
  for (const { label, value } of fields) {
    const name = OWNER_LABEL.exec(plainText(label))?.[1];
    if (name && !NO_SERVICE.test(name)) return { name, channel: channelIn(value.slice(0, 500)) };
  }
  return undefined;
}

function commonest(words: string[]): string | undefined {
  return [...indexBy(words, (word) => [word]).values()].sort((a, b) => b.length - a.length)[0]?.[0];
}

/** What most pages say, so that one page's slip or missing field changes nothing. */
export const serviceOf = memoize((pages: Map<string, { service?: Service }>): Service | undefined => {
  const named = [...pages.values()].flatMap(({ service }) => service ?? []);
  const name = commonest(named.map((it) => it.name));
  return name ? { name, channel: commonest(named.flatMap((it) => (it.name === name && it.channel) || [])) } : undefined;
});
