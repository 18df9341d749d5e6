/** Clients against scopes, as a table. On a phone each row becomes a list, so every mark also spells out its scope. */

import { html } from 'hono/html';
import { indexBy, unique } from '../../register/collections.js';
import type { Person } from '../../register/facts.js';
import { plainText } from '../../register/markdown.js';
import { individualsIn, isMatchable } from '../../register/page/owner-match.js';
import { isProtected, type Register, rosterOf } from '../../register/register.js';
import { nameOf } from '../../wording/prose.js';
import { type Access, type ClientRow, clientRows } from './access-rows.js';
import { badge, type Html, pageLink, section } from './layout.js';
import type { Standing } from './standing.js';
import { badges } from './summary.js';

/** Rows times columns must stay small, whatever the roster holds. */
const MOST = { rows: 1000, columns: 20, others: 30, choices: 1000 };
/**
 * With more than `MOST.columns` scopes, only this many get a column, and the rest are listed in a wide last one. More
 * columns would push that list out of sight, and it may hold a write.
 */
const COLUMNS_BESIDE_A_LIST = 8;

/** In the order of the columns. */
const MARKS: Record<Access, { letter: string; meaning: string }> = {
  write: { letter: 'W', meaning: 'writes' },
  frozen: { letter: 'F', meaning: 'frozen' },
  unclassified: { letter: '?', meaning: 'unclassified, so it may write' },
  read: { letter: 'r', meaning: 'reads' },
};
const ORDER = Object.keys(MARKS) as Access[];

export async function accessMap(register: Register, standings: Standing[], wanted?: string): Promise<Html> {
  const rows = await clientRows(register, standings, wanted);
  const shown = rows.slice(0, MOST.rows);
  const inRoster = [...rosterOf(register).scopeNames].slice(0, MOST.choices);
  const frozen = standings.flatMap(({ out }) => out.flatMap(({ scopes }) => scopes));
  const choices = unique([
    ...inRoster,
    ...frozen,
    ...scopesIn(shown).slice(0, MOST.choices),
    ...(wanted ? [wanted] : []),
  ]).sort();
  const more = rows.length - shown.length;
  const option = (scope: string) =>
    html`<option value="${scope}" ${scope === wanted ? 'selected' : ''}>${scope}</option>`;
  return section(
    'Access map',
    html`<div class="tools">
        <p class="legend">${ORDER.map((access) => html`<span>${mark(access)} ${MARKS[access].meaning}</span> `)}</p>
        <form action="/#access-map">
          <label>Scope <select name="scope"><option value="">All</option>${choices.map(option)}</select></label>
          <button>Show</button>
        </form>
      </div>
      ${shown.length > 0 ? table(register, shown) : html`<p>No client holds ${wanted ?? 'a scope'}.</p>`}
      ${more > 0 ? html`<p>${more} more clients are not shown. Choose a scope, or run <code>lapse audit --as-of</code> for today.</p>` : undefined}`,
  );
}

/** Writes come first, frozen or not, and then the scopes that most clients hold. */
function scopesIn(rows: ClientRow[]): string[] {
  const held = indexBy(
    rows.flatMap(({ scopes }) => [...scopes]),
    ([scope]) => [scope],
  );
  return [...held]
    .map(([scope, holders]) => ({ scope, rank: Math.max(ORDER.indexOf(holders[0]?.[1] ?? 'read'), 1), holders }))
    .sort((a, b) => a.rank - b.rank || b.holders.length - a.holders.length || a.scope.localeCompare(b.scope))
    .map(({ scope }) => scope);
}

function table(register: Register, rows: ClientRow[]): Html {
  const scopes = scopesIn(rows);
  const hasOthers = scopes.length > MOST.columns;
  const columns = hasOthers ? scopes.slice(0, COLUMNS_BESIDE_A_LIST) : scopes;

  function line({ client, scopes, pages }: ClientRow): Html {
    const others = [...scopes].filter(([scope]) => !columns.includes(scope));
    const listed = others
      .sort((a, b) => ORDER.indexOf(a[1]) - ORDER.indexOf(b[1]))
      .slice(0, MOST.others)
      .map(([scope, access]) => html`${held(scope, access)} `);
    const state = isProtected(register, client) ? badge('protected') : undefined;
    return html`<tr>
      <th scope="row" title="${client}">${client}</th>
      <td class="page">${pages.length > 0 ? pages.map((it) => html`<div>${pageLink(it.slug)}${badges(it)}</div>`) : html`${register.files.strays?.length ? 'No readable page' : 'No page'} ${state}`}</td>
      <td class="owner">${pages.map((it) => html`<div>${ownersOf(it)}</div>`)}</td>
      ${columns.map((scope) => html`<td class="cell">${held(scope, scopes.get(scope))}</td>`)}
      ${hasOthers ? html`<td class="others">${listed}${others.length > listed.length ? `and ${others.length - listed.length} more` : ''}</td>` : undefined}
    </tr>`;
  }

  const heading = (scope: string) =>
    html`<th scope="col" class="cell"><a href="/?scope=${encodeURIComponent(scope)}#access-map">${scope}</a></th>`;
  const groups = [...indexBy(rows, ({ group }) => [group])].map(
    ([title, members]) => html`<tbody>
      <tr class="group"><th scope="rowgroup" colspan="${3 + columns.length + Number(hasOthers)}"><span>${title} (${members.length})</span></th></tr>
      ${members.map(line)}
    </tbody>`,
  );
  return html`<div class="map" role="group" aria-label="Clients against scopes" tabindex="0"><table>
    <thead><tr>
      <th scope="col">Client</th><th scope="col">Page</th><th scope="col">Owner</th>
      ${columns.map(heading)}${hasOthers ? html`<th scope="col" class="others">Other scopes</th>` : undefined}
    </tr></thead>
    ${groups}
  </table></div>`;
}

function mark(access: Access): Html {
  return html`<b class="mark ${access}" aria-hidden="true">${MARKS[access].letter}</b>`;
}

function held(scope: string, access?: Access): Html {
  return (
    access &&
    html`<span class="held" title="${scope}">${mark(access)}<span class="name">${scope}</span><span class="unseen"> (${access})</span></span>`
  );
}

function ownersOf({ owners, page }: Standing): Html {
  if (!page) return html`Not known`;
  const { owner } = page;
  const isSure = (person: Person) => isMatchable(person) && !owner.unsure?.includes(person);
  if (owners.length > 0)
    return html`${owners.map((it) => `${nameOf(it)}${isSure(it) ? '' : ' (unsure who)'}`).join(', ')}`;
  const gone = individualsIn(owner).map(nameOf).join(', ');
  const named = gone ? `was ${gone}` : (owner.people.length === 0 && owner.team) || plainText(owner.text);
  return html`<strong>Nobody</strong> ${named && html`<span class="quiet">· ${named}</span>`}`;
}
