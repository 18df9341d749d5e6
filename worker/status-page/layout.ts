/** The pieces that all pages share. `html` escapes every value that it is given. */
import { html, raw } from 'hono/html';
import { isoDay } from '../../config/dates.js';
import { withoutDirectionMarks } from '../../register/markdown.js';
import type { LapseStatus } from '../../wording/status-row.js';

export type Html = ReturnType<typeof html> | undefined;

export function layout(title: string, register: string, content: Html[]): ReturnType<typeof html> {
  const document = html`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${title} · lapse</title>
    <link rel="stylesheet" href="/style.css">
  </head>
  <body>
    <header><a href="/">lapse</a> <span class="quiet">${register}</span></header>
    <main><h1>${title}</h1>${content}</main>
    <footer class="quiet">Read-only. Times are UTC. lapse proposes, and a person merges.</footer>
  </body>
</html>`;
  return raw(withoutDirectionMarks(String(document)));
}

/** A sentence whose commands stand in backticks. Nothing else in it is markup. */
export function prose(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part))}`;
}

export function warning(text: string | undefined): Html {
  return text ? html`<p class="warning">${prose(text)}</p>` : undefined;
}

export function section(title: string, content: Html | Html[]): Html {
  return html`<section aria-label="${title}"><h2>${title}</h2>${content}</section>`;
}

export function pullRequestLink(url: string | null | undefined): Html {
  return url && /^https?:/.test(url) ? html`<a href="${url}">Pull request</a>` : undefined;
}

export function badge(state: string): Html {
  return html`<span class="badge ${state}">${state}</span>`;
}

export function pageLink(page: string): Html {
  return html`<a href="/lapses/${encodeURIComponent(page)}">${page}</a>`;
}

/** A clock from its start to its deadline, with a mark for each reminder that is sent or to come. */
export function clockBar({ state, learnedAt, deadline, reminders, timeline }: LapseStatus, now: number): Html {
  if (!learnedAt || !deadline || state !== 'counting') return undefined;
  const [start, end] = [Date.parse(learnedAt), Date.parse(deadline)];
  const along = (at: number) => `${(Math.min(Math.max((at - start) / (end - start), 0), 1) * 100).toFixed(1)}%`;
  const mark = (kind: string) => (at: string) =>
    html`<circle class="${kind}" cx="${along(Date.parse(at))}" cy="9" r="5"/>`;
  const sent = timeline.filter(({ type, at }) => type === 'reminder' && at >= learnedAt).map(({ at }) => at);
  const next = reminders[0] ? `Next reminder ${reminders[0].slice(0, 10)}` : 'No more reminders';
  return html`<svg class="bar" role="img" aria-label="${along(now)} of the time has run">
      <rect class="track" y="5" width="100%" height="8" rx="4"/>
      <rect class="run counting" y="5" width="${along(now)}" height="8" rx="4"/>
      ${sent.map(mark('sent'))}${reminders.map(mark('coming'))}
    </svg>
    <p class="ends quiet"><span>Started ${isoDay(start)}</span> <span>${next}</span> <span>Deadline ${isoDay(end)}</span></p>`;
}
