import { html } from 'hono/html';
import { LapseError } from '../../config/errors.js';
import { isResting } from '../../lifecycle/states.js';
import type { LapseRun } from '../../lifecycle/status.js';
import { indexBy, unique } from '../../register/collections.js';
import { type Register, rosterOf } from '../../register/register.js';
import { watcherWarnings } from '../../wording/watcher-warnings.js';
import { type Html, pageLink, section, warning } from './layout.js';
import { awaitsReview, type Sources, type Standing, standingOf } from './standing.js';
import { badges, ownerText, summary } from './summary.js';

/** Every word that a page can be counted under, in the order shown. */
const COUNTED = `unreadable lost stopped proposed claiming due counting watching frozen lapsed declined cancelled
  unassigned owned exempt`.split(/\s+/);

const GROUPS = ['Needs a person', 'Open lapses', 'Frozen', 'Resting'] as const;

export function overviewPage(runs: LapseRun[], sources: Sources, trouble: string | undefined, now: number): Html {
  const { register, watched } = sources;
  const byPage = new Map(runs.map((run) => [run.page, run]));
  const deadline = ({ open }: Standing) => Date.parse(open?.deadline ?? '9999');
  const all = unique([...(register?.pages.keys() ?? []), ...byPage.keys()])
    .map((slug) => standingOf(slug, byPage.get(slug), sources))
    .sort((a, b) => deadline(a) - deadline(b) || a.slug.localeCompare(b.slug));
  const groups = indexBy(all, (standing) => [groupOf(standing)]);
  const warnings = [
    ...(trouble ? [trouble] : []),
    ...(register ? registerFaults(register) : []),
    ...watcherWarnings(
      watched,
      all.map(({ slug }) => ({ page: slug })),
    ),
  ];

  const card = (it: Standing) => html`<li><h3>${pageLink(it.slug)}${badges(it)}</h3>${summary(it, now)}</li>`;
  const [urgent, ...others] = GROUPS.map((title) => {
    const members = groups.get(title);
    return members && html`<ul class="cards">${members.map(card)}</ul>`;
  });
  const needs = urgent || warnings.length > 0 ? [...warnings.map(warning), urgent] : html`<p>Nothing does.</p>`;
  const pages = all.filter(({ page }) => page).sort((a, b) => rank(a) - rank(b));
  return html`${section(GROUPS[0], needs)}
    ${pages.length > 0 ? counts(pages) : undefined}
    ${others.map((cards, index) => cards && section(GROUPS[index + 1] ?? '', cards))}
    ${pages.length > 0 ? table(pages) : undefined}`;
}

const rank = ({ badges: [name = ''] }: Standing) => COUNTED.indexOf(name);

function groupOf(standing: Standing): (typeof GROUPS)[number] | undefined {
  const { troubles, open, out, restore } = standing;
  if (troubles.length > 0 || restore || awaitsReview(standing)) return 'Needs a person';
  if (open && !isResting(open.state)) return 'Open lapses';
  if (out.length > 0) return 'Frozen';
  return open && 'Resting';
}

/** What is wrong beyond any one page. */
export function registerFaults(register: Register): string[] {
  const folder = register.rules.register.directory || '.';
  const faults =
    register.pages.size === 0
      ? [`${folder} holds no page. If the folder has moved, correct \`register.directory\`.`]
      : [];
  try {
    rosterOf(register);
    return faults;
  } catch (error) {
    if (error instanceof LapseError) return [...faults, `The roster cannot be read. ${error.message}`];
    throw error;
  }
}

function counts(pages: Standing[]): Html {
  const tiles = [...indexBy(pages, ({ badges }) => [badges[0]])].map(
    ([name, { length }]) => html`<div><dt>${name}</dt><dd>${length}</dd></div>`,
  );
  return section(`${pages.length} ${pages.length === 1 ? 'page' : 'pages'}`, html`<dl class="tiles">${tiles}</dl>`);
}

function table(pages: Standing[]): Html {
  const line = (it: Standing) =>
    html`<tr>
      <th scope="row">${pageLink(it.slug)}</th>
      <td>${badges(it)}</td>
      <td class="wide">${it.page?.kind}</td>
      <td>${it.page && ownerText(it.page)}</td>
    </tr>`;
  return section(
    'Every page',
    html`<table>
      <thead><tr><th>Page</th><th>Standing</th><th class="wide">Kind</th><th>Counterpart owner</th></tr></thead>
      <tbody>${pages.map(line)}</tbody>
    </table>`,
  );
}
