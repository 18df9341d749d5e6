import { html } from 'hono/html';
import { isoMinute } from '../../config/dates.js';
import { shellWord } from '../../config/shell.js';
import { timelineOf } from '../../wording/timeline.js';
import { type Html, pullRequestLink, section } from './layout.js';
import type { Sources } from './read.js';
import { askingSections, reviewed } from './review.js';
import type { Standing } from './standing.js';
import { badges, ownerText, summary } from './summary.js';

/** One page of the register, with or without a lapse. `url` is the address of its file. */
export function lapsePage(standing: Standing, sources: Sources, changes: Html, url: string | undefined): Html {
  const { page, path } = standing;
  const about =
    page &&
    `${page.kind} · Counterpart owner: ${ownerText(page) || 'unreadable'} · Last reviewed: ${reviewed(standing, sources)} · `;
  return html`<p class="standing">${badges(standing)}</p>
    ${summary(standing, sources.world.now)}
    ${path && html`<p class="quiet">${about}${url ? html`<a href="${url}">${path}</a>` : path}</p>`}
    ${howToRestore(standing)}
    ${changes}
    ${askingSections(standing.answers, [standing], sources)}
    ${howToClaim(standing)}
    ${section('Timeline', timeline(standing))}`;
}

function howToRestore({ slug, out }: Standing): Html {
  if (out.length === 0) return undefined;
  return section(
    'How to restore',
    html`<p>In an incident, this proposes the scopes back for a while, and needs no owner:</p>
      <pre>lapse restore ${shellWord(slug)} --reason 'what broke'</pre>`,
  );
}

function howToClaim({ slug, badges, page }: Standing): Html {
  if (!page || badges.some((name) => ['owned', 'exempt', 'claiming', 'cancelled'].includes(name))) return undefined;
  return section(
    'How to claim',
    html`<p>Name the new owner. The claim counts once its pull request is merged.</p>
      <pre>lapse claim ${shellWord(slug)} --owner 'Name (@handle, email)'</pre>`,
  );
}

function timeline({ turn, view, open }: Standing): Html {
  const events = turn ? timelineOf(turn.ledger, turn.evidence) : [];
  if (events.length === 0 && !view?.state)
    return html`<p>Nothing has happened here: no departure, claim or freeze is on record.</p>`;
  const line = (at: number, text: string, link?: Html) =>
    html`<li><time class="quiet" datetime="${new Date(at).toISOString()}">${isoMinute(at)}</time> <span>${text} ${link}</span></li>`;
  const past = events.map(({ at, text, by, url }) =>
    line(at, by && !text.includes(by) ? `${text} (by ${by})` : text, pullRequestLink(url)),
  );
  const clock = open === 'counting' ? view?.clock : undefined;
  const ahead =
    clock &&
    html`<h3>Still to come</h3>
      <ol class="timeline">${clock.reminders.map((at) => line(at, 'A reminder'))}${line(clock.deadline, 'The deadline')}</ol>`;
  return html`<ol class="timeline">${past}</ol>${ahead}`;
}
