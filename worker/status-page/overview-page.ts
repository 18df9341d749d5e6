import { html } from 'hono/html';
import { LapseError } from '../../config/errors.js';
import { isResting } from '../../lifecycle/states.js';
import { indexBy } from '../../register/collections.js';
import { isRosterReadable, type Register, rosterOf } from '../../register/register.js';
import { markLeavers } from '../../wording/review-status.js';
import { watcherWarnings } from '../../wording/watcher-warnings.js';
import { accessMap } from './access-map.js';
import { type Html, pageLink, section, sectionLink, warning } from './layout.js';
import type { Sources } from './read.js';
import { askingSections, reviewed } from './review.js';
import { awaitsReview, goneFrom, type Standing } from './standing.js';
import { badges, ownerText, summary } from './summary.js';

/** The badges that pages are counted by, in the order in which they are shown. */
const COUNTED = `unreadable lost stopped proposed claiming due counting watching frozen lapsed declined cancelled
  unassigned owned exempt`.split(/\s+/);

const GROUPS = ['Needs a person', 'Open lapses', 'Frozen', 'Not yet deployed', 'Resting'] as const;

/** `scope` narrows the access map. */
export async function overviewPage(standings: Standing[], sources: Sources, scope?: string): Promise<Html> {
  const { world, watched } = sources;
  const { register, now } = world;
  const deadline = ({ open, view }: Standing) => (open && view?.clock?.deadline) ?? Number.MAX_SAFE_INTEGER;
  const all = standings.toSorted((a, b) => deadline(a) - deadline(b) || a.slug.localeCompare(b.slug));
  const groups = indexBy(all, (standing) => [groupOf(standing)]);
  // Whatever concerns one page is shown on that page's card, so leave it out of the general warnings.
  const general = watched && {
    ...watched,
    waiting: watched.waiting?.filter(({ page }) => !page),
    lostCount: watched.lostCount > watched.lost.length ? watched.lostCount : 0,
  };
  const warnings = [
    ...readingFaults(sources),
    ...watcherWarnings(
      general,
      all.map(({ slug }) => ({ page: slug })),
    ),
  ];

  const card = (it: Standing) => html`<li><h3>${pageLink(it.slug)}${badges(it)}</h3>${summary(it, now)}</li>`;
  const [urgent, ...others] = GROUPS.map((title) => {
    const members = groups.get(title);
    return members && html`<ul class="cards">${members.map(card)}</ul>`;
  });
  const needs = urgent || warnings.length > 0 ? [...warnings.map(warning), urgent] : html`<p>Nothing does.</p>`;
  const ranked = all.toSorted((a, b) => rank(a) - rank(b));
  const pages = ranked.filter(({ path }) => path);
  const bySlug = new Map(all.map((it) => [it.slug, it]));
  const answers = markLeavers(sources.review?.lines ?? [], (slug) => goneFrom(world, bySlug.get(slug)));
  const map = register && isRosterReadable(register) ? await accessMap(register, ranked, scope) : undefined;
  return html`<nav aria-label="Sections">${map && sectionLink('Access map')} ${pages.length > 0 ? sectionLink('Every page') : undefined}</nav>
    ${section(GROUPS[0], needs)}
    ${pages.length > 0 ? counts(pages) : undefined}
    ${others.map((cards, index) => cards && section(GROUPS[index + 1] ?? '', cards))}
    ${askingSections(answers, all, sources)}
    ${map}
    ${pages.length > 0 ? table(pages, sources) : undefined}`;
}

const rank = ({ badges: [name = ''] }: Standing) => COUNTED.indexOf(name);

function groupOf(standing: Standing): (typeof GROUPS)[number] | undefined {
  const { troubles, open, out, restore, view } = standing;
  if (troubles.length > 0 || restore || awaitsReview(standing)) return 'Needs a person';
  if (open && !isResting(open)) return 'Open lapses';
  if (out.length > 0) return 'Frozen';
  if (view?.notLiveIn?.length && !view.renamedTo) return 'Not yet deployed';
  return open && 'Resting';
}

/** What is wrong beyond any one page. */
export function readingFaults({ world: { register }, trouble, stale }: Sources): string[] {
  const folder = register?.rules.register.directory || '.';
  return [
    stale,
    trouble && `The register cannot be read. ${trouble}`,
    register?.pages.size === 0 && `${folder} holds no page. If the folder has moved, correct register.directory.`,
    register && rosterFault(register),
  ].flatMap((text) => text || []);
}

function rosterFault(register: Register): string | undefined {
  try {
    rosterOf(register);
    return undefined;
  } catch (error) {
    if (error instanceof LapseError) return `The roster cannot be read. ${error.message}`;
    throw error;
  }
}

function counts(pages: Standing[]): Html {
  const tiles = [...indexBy(pages, ({ badges }) => [badges[0]])].map(
    ([name, { length }]) => html`<div><dt>${name}</dt><dd>${length}</dd></div>`,
  );
  return section(`${pages.length} ${pages.length === 1 ? 'page' : 'pages'}`, html`<dl class="tiles">${tiles}</dl>`);
}

function table(pages: Standing[], sources: Sources): Html {
  const line = (it: Standing) =>
    html`<tr>
      <th scope="row">${pageLink(it.slug)}</th>
      <td>${badges(it)}</td>
      <td class="wide">${it.page?.kind}</td>
      <td class="long">${it.page && ownerText(it.page)}</td>
      <td class="long reviewed">${it.page && reviewed(it, sources)}</td>
    </tr>`;
  return section(
    'Every page',
    html`<table class="pages">
      <thead><tr><th>Page</th><th>Standing</th><th class="wide">Kind</th><th>Counterpart owner</th><th>Last reviewed</th></tr></thead>
      <tbody>${pages.map(line)}</tbody>
    </table>`,
  );
}
