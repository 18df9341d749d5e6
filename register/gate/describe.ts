/** The phrases that the gate's findings and its summary share. */
import { posix } from 'node:path';
import { codeSpan, oneLine, plainText } from '../markdown.js';
import { fieldsOf, layoutOf, versionOf } from '../page/layout.js';
import type { Page } from '../page/page.js';
import { operationName, type Secured } from '../plans/api-impact.js';
import type { ClientChange, ScopeChange } from './access.js';
import type { PageChange } from './pages.js';

type Spelling = (name: string) => string;

export function whereItChanges({ files }: ScopeChange): string {
  return files.length > 0 ? ` in ${files.map((file) => posix.basename(file)).join(' and ')}` : '';
}

/** Such as `chad gains power:write and loses devices:read`. With `codeSpan`, it can stand in a change log. */
export function describeScopeChange(client: ClientChange, spell: Spelling = oneLine): string {
  const list = (verb: string, changes: ScopeChange[]) =>
    changes.length > 0 ? `${verb} ${changes.map((it) => spell(it.scope) + whereItChanges(it)).join(', ')}` : '';
  const isRemoved = client.after.length === 0 && !client.hasUnknownChange;
  const parts = [
    client.before.length === 0 ? 'is new' : '',
    isRemoved ? 'is removed' : '',
    list('gains', client.gained),
    list('loses', client.lost),
    client.hasUnknownChange ? 'has changed scopes that cannot be read' : '',
  ];
  return `${spell(client.principal)} ${parts.filter(Boolean).join(' and ') || 'keeps its scopes'}`;
}

export const describeOperations = (operations: Secured[]): string => operations.map(operationName).join(', ');

export const ownerShownOn = ({ owner }: Page): string => plainText(owner.text) || 'cannot be read';

export function describePages(pages: Page[]): string {
  return pages.map((page) => `page ${page.slug}, owner ${ownerShownOn(page)}`).join('; ') || 'no page lists it';
}

/** An entry in the style of the page's own log. */
export function entryLine(page: Page, version: number, today: string, words: string): string {
  const layout = layoutOf(page.text);
  const bullet = /[-*+]/.exec((layout.logItems[0] ?? layout.items[0])?.marker ?? '')?.[0] ?? '*';
  return `${bullet} ${today} v${version}: ${words}.`;
}

function versionLine(page: Page, version: number): string {
  const layout = layoutOf(page.text);
  const [field] = fieldsOf(layout, 'version');
  const old = versionOf(field);
  if (!field || !old) return `* **Version:** ${version}`;
  return oneLine(`${layout.text.slice(field.item.start, old.start)}${version}`);
}

/** The lines to write, so that the page records what has changed. */
export function howToRecord({ page, before = page }: PageChange, today: string, words: string): string {
  const latest = before.log.reduce((most, { version }) => Math.max(most, version), before.version);
  const version = Math.max(latest, page.version) + 1;
  const hasEntry = page.log.some((entry) => entry.version === version);
  return [
    `In ${page.path}, make line ${page.lines.version} read:`,
    `  ${versionLine(page, version)}`,
    ...(hasEntry ? [] : ['and add to its change log:', `  ${entryLine(page, version, today, words)}`]),
  ].join('\n');
}

export const inCode = (names: string[]): string => names.map(codeSpan).join(', ');
