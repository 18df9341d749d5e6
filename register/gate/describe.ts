/** The phrases that the gate's findings and its summary share. */
import { indexBy } from '../collections.js';
import { codeSpan, oneLine, plainText } from '../markdown.js';
import { fieldsOf, layoutOf, versionOf } from '../page/layout.js';
import type { Page } from '../page/page.js';
import { operationName, type Secured } from '../plans/api-impact.js';
import { lineEnd, lineStart } from '../splice.js';
import type { ClientChange, ScopeChange } from './access.js';
import type { PageChange } from './pages.js';

type Spelling = (name: string) => string;

export function whereItChanges({ where }: ScopeChange, spell: Spelling = oneLine): string {
  return where.length > 0 ? ` in ${where.map(spell).join(' and ')}` : '';
}

/** Such as `dispatch gains locks:write and loses vans:read`. With `codeSpan`, it can stand in a change log. */
export function describeScopeChange(client: ClientChange, spell: Spelling = oneLine): string {
  function list(verb: string, changes: ScopeChange[]): string {
    const byPlace = [...indexBy(changes, (each) => [whereItChanges(each, spell)])];
    const phrases = byPlace.map(([where, own]) => own.map(({ scope }) => spell(scope)).join(', ') + where);
    return changes.length > 0 ? `${verb} ${phrases.join(', and ')}` : '';
  }
  const parts = [
    client.isNew ? 'is new' : '',
    client.isRemoved ? 'is removed' : '',
    list('gains', client.gained),
    list('loses', client.lost),
    client.hasUnknownChange && !client.isRemoved ? 'has changed scopes that cannot be read' : '',
  ];
  return `${spell(client.principal)} ${parts.filter(Boolean).join(' and ') || 'keeps its scopes'}`;
}

export const describeOperations = (operations: Secured[]): string => operations.map(operationName).join(', ');

export const ownerShownOn = ({ owner }: Page): string => plainText(owner.text) || 'cannot be read';

export function describePages(pages: Page[]): string {
  return pages.map((page) => `page ${page.slug}, owner ${ownerShownOn(page)}`).join('; ') || 'no page lists it';
}

/** The entry is in the style of the page's own log. */
export function howToAddEntry(page: Page, version: number, today: string, words: string): string {
  const { logItems, items, logSection } = layoutOf(page.text);
  const bullet = /[-*+]/.exec((logItems[0] ?? items[0])?.marker ?? '')?.[0] ?? '*';
  const lead = logSection ? 'add to the change log:' : 'add at the end:\n  ## Change log';
  return `${lead}\n  ${bullet} ${today} v${version}: ${words}.`;
}

function versionLine(page: Page, version: number): string {
  const layout = layoutOf(page.text);
  const { text } = layout;
  const old = versionOf(fieldsOf(layout, 'version')[0]);
  if (!old) return `* **Version:** ${version}`;
  return oneLine(
    text.slice(lineStart(text, old.start), old.start) + version + text.slice(old.end, lineEnd(text, old.end)),
  );
}

/** The lines to write, so that the page records what has changed. */
export function howToRecord({ page, before = page }: PageChange, today: string, words: string): string {
  const latest = before.log.reduce((most, { version }) => Math.max(most, version), before.version);
  const version = Math.max(latest, page.version) + 1;
  const hasEntry = page.log.some((entry) => entry.version === version);
  return [
    `In ${page.path}, ${page.version ? `make line ${page.lines.version} read` : 'write its version as'}:`,
    `  ${versionLine(page, version)}`,
    ...(hasEntry ? [] : [`and ${howToAddEntry(page, version, today, words)}`]),
  ].join('\n');
}

export const inCode = (names: string[]): string => names.map(codeSpan).join(', ');
