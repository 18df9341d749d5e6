import type { Finding } from '../facts.js';
import { oneLine, plainText } from '../markdown.js';
import { fieldsOf, type Layout, layoutOf } from '../page/layout.js';
import { type Heading, sectionUnder } from '../page/outline.js';
import type { Page } from '../page/page.js';
import { looseTextOf } from '../page/stray.js';
import type { Register } from '../register.js';
import type { SourceFile } from '../source.js';
import { lineNumber } from '../splice.js';
import { note } from './finding.js';

const COMMENT = /<!--.*?(?:-->|$)|\{ ?\/\*.*?(?:\*\/\s*\}|$)/gs;
/** As in `## What <Counterpart> reads` and `## Gaps (optional)`: no page need have these very words. */
const NOT_REQUIRED = /<|\{(?!#)|\](?!\()|\((?:optional|if )/i;

/** The same for `## Change log`, `### 4. Changelog` and `## Change log {#log}`. */
const titleOf = ({ title }: Heading) =>
  plainText(title.replace(/\\?\{#.*| \(.*/, ''))
    .toLowerCase()
    .replace(/^[\d. ]+|[^\p{L}\d]/gu, '');

/** What a section says, however it is wrapped or marked up. */
function wordsUnder(layout: Layout, heading: Heading): string {
  const { start, end } = sectionUnder(layout, heading);
  return plainText(
    layout.text
      .slice(start, end)
      .replace(COMMENT, '')
      .replace(/^[ \t]*[-+]\s/gm, ''),
  );
}

/** A template may stand in a code block, for people to copy. */
function templateIn(file: SourceFile): Layout {
  const layout = layoutOf(looseTextOf(file));
  const blocks = layout.text.split(/^```.*\n?/m).flatMap((part, at) => (at % 2 === 1 ? layoutOf(part) : []));
  return [layout, ...blocks].find((each) => fieldsOf(each, 'kind').length > 0) ?? layout;
}

/** The template's sections that a page lacks, or has not filled in. */
export function checkSections({ files, pages }: Register): Finding[] {
  if (!files.template) return [];
  const template = templateIn(files.template);
  // The first heading, above the fields, is the page's title.
  const fieldsStart = template.fields[0]?.start ?? Infinity;
  const isTitle = ({ depth, start }: Heading, at: number) => at === 0 && depth === 1 && start < fieldsStart;
  const wanted = template.headings
    .filter((heading, at) => !isTitle(heading, at) && !NOT_REQUIRED.test(heading.title))
    .map((heading) => ({ heading, title: titleOf(heading), words: wordsUnder(template, heading) }));

  function checkPage(page: Page): Finding[] {
    const layout = layoutOf(page.text);
    const titles = layout.headings.map(titleOf);
    const headingFor = (title: string) => layout.headings[titles.indexOf(title)];
    return wanted.flatMap(({ heading, title, words }, at) => {
      const name = oneLine(heading.title);
      const found = (offset: number, message: string, remedy: string) => {
        const place = { page: page.slug, file: page.path, line: lineNumber(layout.text, offset), about: [title] };
        return [note('section-missing', place, message, remedy)];
      };
      const own = headingFor(title);
      if (!own) {
        const next = wanted.slice(at).flatMap((later) => headingFor(later.title) ?? [])[0];
        const remedy = `Add \`${'#'.repeat(heading.depth)} ${name}\` here, and fill it in.`;
        return found(
          next?.start ?? layout.text.trimEnd().length,
          `The page lacks the template's section "${name}".`,
          remedy,
        );
      }
      // Every log begins alike, so a real date is all that it needs.
      if (own.end === layout.logSection?.start && page.log.some(({ date }) => date)) return [];
      const written = wordsUnder(layout, own);
      if (written !== '' && written !== words) return [];
      const message = `The section "${name}" is ${written ? 'still as the template has it' : 'empty'}.`;
      return found(
        own.start,
        message,
        'Fill it in for this relationship. If nothing applies, say so in your own words.',
      );
    });
  }
  return [...pages.values()].filter(({ text }) => text !== '').flatMap(checkPage);
}
