import type { Finding } from '../facts.js';
import { FileError, PAGE_LIMIT, type SourceFile, textOf } from '../source.js';
import { lineNumber } from '../splice.js';
import type { LogEntry } from './change-log.js';
import { EXEMPT_KINDS, KINDS, kindIn, LAPSING_KINDS, offersSeveralKinds } from './kind.js';
import { type Field, fieldsOf, layoutOf, versionOf } from './layout.js';
import { inOrder, logPartsOf } from './log-order.js';
import { type Mentions, mentionsIn } from './mentions.js';
import { sectionOf } from './outline.js';
import { type Owner, parseOwner } from './owner.js';
import { hasNestedPerson, ownerOf } from './owner-field.js';
import { codeNames, type Listing, listedIn } from './principals.js';
import { type Reviewed, reviewedIn } from './reviewed.js';
import { type Service, serviceIn } from './service.js';
import { salvage } from './stray.js';

export interface Page extends Listing {
  slug: string;
  path: string;
  /** The whole file, or nothing if it cannot be read exactly. */
  text: string;
  /** One of the five kinds, capitalised, or else the word on the page. */
  kind: string;
  /** Whether the kind is one that lapses. */
  eligible: boolean;
  version: number;
  owner: Owner;
  mentions: Mentions;
  /** Set if it has lost something, or its history could not be read: where it stood while it said more. */
  formerPaths?: string[];
  /** Errors. A page that has any is never edited. */
  problems: Finding[];
  /** In order of version, oldest first. */
  log: LogEntry[];
  /** The newest freeze that no later claim answers. */
  standingFreeze?: LogEntry;
  lastClaim?: LogEntry;
  whatBreaks?: string;
  reviewed?: Reviewed;
  /** The squad's own side, as this page names it. */
  service?: Service;
  /** Line numbers, for findings. */
  lines: Record<'kind' | 'version' | 'owner' | 'principals', number>;
}

const KIND_OUTSIDE_A_LIST = new RegExp(`^[ \\t|*_]*kind[*_ ]*[:|][*_| ]*(?:${KINDS.join('|')})\\b`, 'im');

/** As on a docs site, `radar/index.md` has its folder's name. */
export function slugOf(path: string): string {
  const name = path.replace(/\/index\.mdx?$/i, '');
  return name.slice(name.lastIndexOf('/') + 1).replace(/\.mdx?$/i, '');
}

export function isFileOf(slug: string, path: string): boolean {
  return /\.mdx?$/i.test(path) && slugOf(path) === slug;
}

/** Which of the two Markdown files that are never pages this is, if either. */
export function guideNameOf(path: string): string | undefined {
  return /(?:^|\/)_?(template|index)\.mdx?$/i.exec(path)?.[1]?.toLowerCase();
}

export function isPageFile(path: string): boolean {
  return /\.mdx?$/i.test(path) && !guideNameOf(path);
}

/** A page whose kind cannot be read for sure is not exempt: it is unreadable. */
export function isExempt({ kind, problems }: Pick<Page, 'kind' | 'problems'>): boolean {
  return EXEMPT_KINDS.includes(kind) && problems.every(({ code }) => /-(?:owner|version)$/.test(code));
}

/** Undefined for a file without a Kind field. Never throws: what cannot be read is among the page's `problems`. */
export function parsePage(file: SourceFile): Page | undefined {
  try {
    return readPage(file.path, textOf(file, PAGE_LIMIT));
  } catch (error) {
    const { fault, remedy } =
      error instanceof FileError ? error : { fault: 'The page cannot be read.', remedy: 'Simplify its Markdown.' };
    const { text, mentions } = salvage(file);
    const whole = error instanceof FileError && file.bytes.length <= PAGE_LIMIT;
    const page = whole ? readPage(file.path, text) : unreadPage(file.path, text.slice(0, PAGE_LIMIT));
    return (
      page && {
        ...page,
        text: '',
        reviewed: undefined,
        mentions,
        problems: [problem(file.path, 'page', 1, fault, remedy)],
      }
    );
  }
}

type Unreadable = 'page' | 'kind' | 'version' | 'owner';

export function problem(file: string, what: Unreadable, line: number, message: string, remedy: string): Finding {
  return { severity: 'error', code: `unreadable-${what}`, page: slugOf(file), file, line, message, remedy };
}

export function unreadPage(path: string, text: string): Page {
  const unknown = { kind: '', eligible: false, version: 0, owner: parseOwner(''), log: [], problems: [] };
  const lines = { kind: 1, version: 1, owner: 1, principals: 1 };
  const principals = { listed: codeNames(text), listsNone: false, hasLaterSection: false, mentions: mentionsIn(text) };
  return { slug: slugOf(path), path, text: '', ...unknown, ...principals, lines };
}

export function readPage(path: string, source: string): Page | undefined {
  const layout = layoutOf(source);
  const { text } = layout;
  const [kindField, ...otherKinds] = fieldsOf(layout, 'kind');
  if (!kindField) {
    const stray = KIND_OUTSIDE_A_LIST.exec(layout.visible);
    if (!stray) return undefined;
    const remedy = 'Write each field as a list item, such as `* **Kind:** Actuation`.';
    const fault = problem(path, 'page', lineNumber(text, stray.index), 'Kind is not written as a field.', remedy);
    return { ...unreadPage(path, layout.visible), mentions: mentionsIn(text), problems: [fault] };
  }

  const lineOf = (field = kindField) => lineNumber(text, field.item.start);
  const problems: Finding[] = [];
  const report = (what: Unreadable, field: Field | undefined, message: string, remedy: string) =>
    problems.push(problem(path, what, lineOf(field), message, remedy));

  const kind = kindIn(kindField.value);
  const rivalKind = otherKinds.find(({ value }) => kindIn(value) !== kind && KINDS.includes(kindIn(value)));
  if (!KINDS.includes(kind)) report('kind', kindField, `"${kind}" is not a kind.`, `Use one of ${KINDS.join(', ')}.`);
  else if (offersSeveralKinds(kindField.value))
    report('kind', kindField, 'The Kind field names several kinds.', 'Keep the one that applies.');
  else if (rivalKind) report('kind', rivalKind, 'The page gives two different kinds.', 'Keep one Kind field.');

  const [versionField] = fieldsOf(layout, 'version');
  const version = versionOf(versionField)?.number;
  if (version === undefined) {
    const message = versionField ? 'The version is not a whole number.' : 'The page has no Version field.';
    report('version', versionField, message, 'Write it as `* **Version:** 1`.');
  }

  const [ownerField, secondOwner] = fieldsOf(layout, 'owner');
  const owner = ownerOf(layout, ownerField);
  if (owner.who === 'unreadable') {
    const message = ownerField ? 'The counterpart owner cannot be read.' : 'The page has no Counterpart owner field.';
    report('owner', ownerField, message, 'Write `Name (@handle, email), Team`, or `unassigned, Team`.');
  } else if (secondOwner) {
    report('owner', secondOwner, 'The page has two Counterpart owner fields.', 'Keep one, and join people with `and`.');
  } else if (ownerField && hasNestedPerson(layout, ownerField)) {
    const remedy = 'Join co-owners with `and` on the first line, or label the item, as in `Contact: …`.';
    report('owner', ownerField, 'An item under the counterpart owner names a person who may own it too.', remedy);
  }

  const log = inOrder(logPartsOf(layout).flatMap((part) => part.entries));
  const { listed, listsNone, hasLaterSection } = listedIn(layout);
  const breaks = sectionOf(layout, /^[^a-z]*what breaks\b/i);
  return {
    slug: slugOf(path),
    path,
    text: source,
    kind,
    eligible: LAPSING_KINDS.includes(kind),
    version: version ?? 0,
    owner,
    listed,
    listsNone,
    hasLaterSection,
    mentions: mentionsIn(text, layout, !isExempt({ kind, problems })),
    problems,
    log,
    standingFreeze: unansweredFreezes(log).at(-1),
    lastClaim: log.findLast((entry) => entry.type === 'claim'),
    whatBreaks: (breaks && text.slice(breaks.start, breaks.end).replaceAll('\r', '').trim()) || undefined,
    reviewed: reviewedIn(layout),
    service: serviceIn(layout),
    lines: {
      kind: lineOf(),
      version: lineOf(versionField),
      owner: lineOf(ownerField),
      principals: lineOf(fieldsOf(layout, 'principals')[0]),
    },
  };
}

/** The freezes since the last claim or restore, oldest first. */
export function unansweredFreezes(log: LogEntry[]): LogEntry[] {
  return log
    .slice(log.findLastIndex(({ type }) => type === 'claim' || type === 'restore') + 1)
    .filter((entry) => entry.type === 'freeze');
}
