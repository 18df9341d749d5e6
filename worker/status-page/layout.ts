/** The pieces that all pages share. `html` escapes every value that it is given. */
import { html, raw } from 'hono/html';
import { withoutDirectionMarks } from '../../register/markdown.js';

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

/** The text may quote people, so nothing in it is markup, not even a backtick. */
export function warning(text: string | false | undefined): Html {
  return text ? html`<p class="warning">${text}</p>` : undefined;
}

const idOf = (title: string) => title.toLowerCase().replaceAll(' ', '-');

export function section(title: string, content: Html | Html[]): Html {
  return html`<section id="${idOf(title)}" aria-label="${title}"><h2>${title}</h2>${content}</section>`;
}

export function sectionLink(title: string): Html {
  return html`<a href="#${idOf(title)}">${title}</a>`;
}

export function pullRequestLink(url: string | undefined): Html {
  return url && /^https?:/.test(url) ? html`<a href="${url}">Pull request</a>` : undefined;
}

export function badge(state: string): Html {
  return html`<span class="badge ${state}">${state}</span>`;
}

export function pageLink(page: string): Html {
  return html`<a href="/lapses/${encodeURIComponent(page)}">${page}</a>`;
}
