import { indexBy } from '../collections.js';
import type { Finding } from '../facts.js';
import { type IndexLink, readIndex } from '../page/index-links.js';
import { KINDS } from '../page/kind.js';
import { guideNameOf, type Page, slugOf } from '../page/page.js';
import type { Register } from '../register.js';
import { note } from './finding.js';

/** A link to the page, in the style of another one in the index. */
function linkTo({ slug, path }: Page, like?: IndexLink): string {
  const folder = like?.target.replace(/[^/]*\/?(?:[#?].*)?$/, '') ?? './';
  const ending = /\.mdx?(?:[#?]|$)/i.test(like?.target ?? '') ? path.slice(path.lastIndexOf('.')) : '';
  return `\`[${slug}](${folder}${encodeURIComponent(slug)}${ending})\``;
}

/** Where the index disagrees with the pages. An index that lists neither kinds nor pages is only an introduction. */
export function checkIndex({ files, pages, rules }: Register): Finding[] {
  if (!files.index) return [];
  const file = files.index.path;
  const { links: all, kindLines } = readIndex(files.index, rules.register.directory);
  const links = all.filter(({ slug }) => !guideNameOf(`${slug}.md`));
  const toPages = links.filter(({ slug }) => pages.has(slug));
  const isByKind = toPages.some(({ kind }) => kind);
  const listing = indexBy(toPages, ({ slug, isListed }) => (isListed || !isByKind ? [slug] : []));

  function checkPage(page: Page): Finding[] {
    const own = listing.get(page.slug) ?? [];
    const place = { page: page.slug, file };
    const line = kindLines.get(page.kind);
    const where = line
      ? `under ${page.kind}, at ${file}:${line}`
      : `${isByKind ? `under ${page.kind} ` : ''}in ${file}`;
    if (own.length === 0) {
      const remedy = `Add ${linkTo(page, toPages[0])} ${where}.`;
      return [note('not-in-index', { ...place, line: line ?? 1 }, `The index does not list ${page.slug}.`, remedy)];
    }
    const entries = own.filter(({ isInProse }) => !isInProse);
    // Where it is only ever linked from among other words, one link under its own kind is enough.
    return (entries.length > 0 || own.some(({ kind }) => kind === page.kind) ? entries : own)
      .filter(({ kind }) => kind && kind !== page.kind && KINDS.includes(page.kind))
      .map(({ line, kind }) =>
        note(
          'index-wrong-kind',
          { ...place, line, about: [`${page.kind} under ${kind}`] },
          `The index lists ${page.slug} under ${kind}, but its kind is ${page.kind}.`,
          `List ${linkTo(page, own[0])} only ${where}.`,
        ),
      );
  }

  // Other sites and other types of file cannot be judged. A link in a sentence may lead to any document or subfolder.
  const documents = new Set(files.markdownPaths?.flatMap((path) => [slugOf(path), path.split('/').at(-2)]));
  const dead = links
    .filter(({ slug, target }) => !pages.has(slug) && !/^[a-z]+:/i.test(target) && !/\.[a-z]\w*$/i.test(slug))
    .filter(({ slug, kind, isInProse }) => (kind && !isInProse) || !documents.has(slug))
    .map(({ slug, target, line }) =>
      note(
        'index-dead-link',
        { file, line, about: [slug] },
        `The index links to ${target}, which is not a page of the register.`,
        'Remove the link, or point it at the page as it is named now.',
      ),
    );
  const isIntroduction = kindLines.size === 0 && links.length === 0;
  return [...(isIntroduction ? [] : [...pages.values()].flatMap(checkPage)), ...dead];
}
