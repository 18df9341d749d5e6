import { html } from 'hono/html';
import { isoMinute } from '../../config/dates.js';
import { shellWord } from '../../config/shell.js';
import type { LapseStatus } from '../../wording/status-row.js';
import { type Html, prose, pullRequestLink, section } from './layout.js';
import type { Standing } from './standing.js';
import { badges, ownerText, summary } from './summary.js';

/** One page of the register, with or without a lapse. `source` is the address of its file. */
export function lapsePage(standing: Standing, changes: Html, source: string | undefined, now: number): Html {
  const { page, row } = standing;
  const file = page && (source ? html`<a href="${source}">${page.path}</a>` : page.path);
  return html`<p class="standing">${badges(standing)}</p>
    ${summary(standing, now)}
    ${page && html`<p class="quiet">${page.kind} · Counterpart owner: ${ownerText(page) || 'unreadable'} · ${file}</p>`}
    ${howToRestore(standing)}
    ${changes}
    ${howToClaim(standing)}
    ${section('Timeline', row ? timeline(row) : html`<p>Temporal holds no lapse of this page.</p>`)}`;
}

function howToRestore({ slug, out, page, row }: Standing): Html {
  // While the register cannot be read, the lapse's word is all there is.
  if (page ? out.length === 0 : row?.state !== 'frozen') return undefined;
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

function timeline({ timeline, state, stopped, reminders, deadline }: LapseStatus): Html {
  const line = (at: string, text: string, link?: Html) =>
    html`<li><time class="quiet" datetime="${at}">${isoMinute(Date.parse(at))}</time> <span>${prose(text)} ${link}</span></li>`;
  const past = timeline.map(({ at, text, by, url }) =>
    line(at, by && !text.includes(by) ? `${text} (by ${by})` : text, pullRequestLink(url)),
  );
  const ahead =
    state === 'counting' && deadline && !stopped
      ? html`<h3>Still to come</h3>
        <ol class="timeline">${reminders.map((at) => line(at, 'A reminder'))}${line(deadline, 'The deadline')}</ol>`
      : undefined;
  return html`<ol class="timeline">${past}</ol>${ahead}`;
}
