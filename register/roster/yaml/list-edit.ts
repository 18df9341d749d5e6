/** Splices that take scopes out of one list or string, or add to its end, in the style that it already has. */
import { isScalar, type Scalar, type YAMLSeq } from 'yaml';
import { deleteLines, insertAt, insertLines, lineEnd, lineStart, type Span, type Splice } from '../../splice.js';
import { spanOf } from './tree.js';

/** Without quotes, YAML 1.1 or 1.2 may read this as a number, a boolean or other syntax, and not as a string. */
const MAY_NOT_BE_TEXT = /^(?:[^a-z]|(?:y|n|yes|no|on|off|true|false|null)$)/i;
/** Has no punctuation that would end a string, inside brackets or out. */
const ONE_WORD = /^[\w.:/-]*[\w/]$/;

export function quoteIfNeeded(text: string): string {
  return ONE_WORD.test(text) && !MAY_NOT_BE_TEXT.test(text) ? text : JSON.stringify(text);
}

function quoteLike(neighbour: unknown, scope: string): string {
  const type = isScalar(neighbour) ? neighbour.type : undefined;
  if (type === 'QUOTE_SINGLE') return `'${scope.replaceAll("'", "''")}'`;
  return type === 'PLAIN' ? quoteIfNeeded(scope) : JSON.stringify(scope);
}

/** An item's span with its anchor or tag. */
function itemSpan(text: string, item: unknown): Span {
  const { start, end } = spanOf(item);
  const before = text.slice(Math.max(lineStart(text, start), start - 200), start);
  return { start: start - (/(?:[&!][^\s,[]*[ \t]+)*$/.exec(before)?.[0].length ?? 0), end };
}

/** Deletes an item with the separator after it, or with the one before if no kept item follows. */
function deleteInline(items: Span[], index: number, keptFollows: boolean): Splice {
  const { start = 0, end = 0 } = items[index] ?? {};
  return keptFollows ? { start, end: items[index + 1]?.start ?? end } : { start: items[index - 1]?.end ?? start, end };
}

/** `keyEnd` is where the list's key ends, since an emptied block list becomes `[]` up there. */
export function removeItems(text: string, list: YAMLSeq, keep: boolean[], keyEnd: number): Splice[] {
  const items = list.items.map((item) => itemSpan(text, item));
  if (list.flow) return removeFlowItems(text, spanOf(list), items, keep);
  const splices = items
    .filter((_, index) => !keep[index])
    .map(({ start, end }) => deleteLines(text, { start: text.lastIndexOf('-', start - 1), end: end - 1 }));
  if (keep.includes(true)) return splices;
  const colon = /^\s*:(?:[ \t]+[&!]\S*)*/.exec(text.slice(keyEnd, spanOf(list).start))?.[0] ?? '';
  return [insertAt(keyEnd + colon.length, ' []'), ...splices];
}

function removeFlowItems(text: string, list: Span, items: Span[], keep: boolean[]): Splice[] {
  if (!keep.includes(true) && !text.slice(list.start, list.end).includes('#')) return [{ ...list, text: '[]' }];
  const splices = items.flatMap((item, index): Splice[] => {
    if (keep[index]) return [];
    const line = { start: lineStart(text, item.start), end: lineEnd(text, item.end) };
    const onLine = items.filter(({ start }) => start >= line.start && start < line.end);
    const keptOnLine = onLine.filter((other) => keep[items.indexOf(other)]);
    if (keptOnLine.length > 0) {
      return [deleteInline(items, index, (keptOnLine.at(-1)?.start ?? 0) > item.start)];
    }
    if (list.start < line.start && list.end > line.end) return [deleteLines(text, item)];
    const comma = /^[ \t]*,[ \t]*(?![ #])|^[ \t]*,/.exec(text.slice(item.end, line.end))?.[0] ?? '';
    return [{ start: item.start, end: item.end + comma.length }];
  });
  // YAML allows the comma that a deleted last line leaves behind, but JSON does not.
  const lastKept = items[keep.lastIndexOf(true)];
  const dangles = lastKept && !keep.at(-1) && text[lastKept.end] === ',' && /^\s*[{[]/.test(text);
  return dangles ? [...splices, { start: lastKept.end, end: lastKept.end + 1 }] : splices;
}

export function appendItems(text: string, list: YAMLSeq, scopes: string[]): Splice[] {
  const neighbour = list.items.at(-1);
  const { start: open, end: close } = spanOf(list);
  if (!neighbour) return [insertAt(open + 1, scopes.map((scope) => JSON.stringify(scope)).join(', '))];

  const last = itemSpan(text, neighbour);
  const added = scopes.map((scope) => quoteLike(neighbour, scope));
  const lead = text.slice(lineStart(text, last.start), last.start);
  if (!list.flow) {
    const dash = /^\s*-\s+$/.test(lead) ? lead : `${' '.repeat(open - lineStart(text, open))}- `;
    const lines = added.map((scope) => dash + scope);
    return [insertLines(text, last.end - 1, lines)];
  }
  if (lead.trim() !== '' || close <= lineEnd(text, last.end)) {
    const separator = /\S,$/.test(lead) ? ',' : ', ';
    return [insertAt(last.end, added.map((scope) => separator + scope).join(''))];
  }
  const trailingComma = /^\s*,/.test(text.slice(last.end, close));
  const lines = added.map((scope, index) => lead + scope + (trailingComma || index < added.length - 1 ? ',' : ''));
  return [insertAt(last.end, trailingComma ? '' : ','), insertLines(text, last.end, lines)];
}

/** Turns the scopes of a string, plain, quoted or folded, from `was` into `wanted`. */
export function editString(text: string, node: Scalar, was: string[], wanted: string[], separator: string): Splice[] {
  const span = spanOf(node);
  const isBlock = node.type === 'BLOCK_FOLDED' || node.type === 'BLOCK_LITERAL';
  const quote = node.type?.startsWith('QUOTE') ? 1 : 0;
  const bodyStart = isBlock ? lineEnd(text, span.start) : span.start + quote;
  const found = [...text.slice(bodyStart, span.end - quote).matchAll(/[^\s,]+/g)];
  const words = found.map(({ 0: word, index }) => ({ start: bodyStart + index, end: bodyStart + index + word.length }));
  const [previous, last] = [words.at(-2), words.at(-1)];

  // With escapes in it, the source no longer lines up with the scopes.
  const hasEscapes = found.join() !== was.join();
  // Taking the write out of `vans:write 12` would leave a number.
  const needsQuotes = node.type === 'PLAIN' && wanted.length < was.length && MAY_NOT_BE_TEXT.test(wanted.join(' '));
  if (!last || wanted.length === 0 || hasEscapes || needsQuotes) {
    const whole = JSON.stringify(wanted.join(separator));
    if (!isBlock) return [{ ...span, text: whole }];
    const headerEnd = span.start + text.slice(span.start, bodyStart).search(/\s|$/);
    return [
      { start: span.start, end: headerEnd, text: whole },
      { start: bodyStart, end: last?.end ?? bodyStart },
    ];
  }
  if (wanted.length > was.length) {
    const gap = previous ? text.slice(previous.end, last.start) : separator;
    return [insertAt(last.end, ['', ...wanted.slice(was.length)].join(gap))];
  }
  const keep = was.map((scope) => wanted.includes(scope));
  return keep.flatMap((kept, index) => (kept ? [] : [deleteInline(words, index, keep.includes(true, index))]));
}

/** What separates the scopes of a string, if it holds two or more. */
export function separatorIn(value: unknown): string | undefined {
  const gap = typeof value === 'string' ? /[^\s,]([\s,]+)[^\s,]/.exec(value)?.[1] : undefined;
  if (gap === undefined || gap === ',') return gap;
  return gap.includes(',') ? ', ' : ' ';
}
