export const STYLE = `
:root { --page: #fff; --card: #f5f6f8; --line: #d3d8de; --text: #1b1f24; --quiet: #57606a;
  --link: #0a58ca; --good: #17702f; --soon: #8a5a00; --bad: #b3212b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1318; --card: #181e26; --line: #343d48; --text: #e4e9ef; --quiet: #9ba6b2;
    --link: #7ab4ff; --good: #5fcf7c; --soon: #e6b450; --bad: #ff8585; }
}
body { max-width: 68rem; margin: auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif;
  background: var(--page); color: var(--text); overflow-wrap: anywhere; }
header a { font-weight: 700; text-decoration: none; }
footer { margin-top: 2rem; font-size: .875rem; }
a { color: var(--link); }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
h1 { margin: .75rem 0 0; }
nav a { margin-right: .75rem; }
h3 { margin: 1rem 0 .25rem; font-size: 1rem; }
code, pre { font-size: .875rem; }
pre { white-space: pre-wrap; }
h2 { margin: 1.75rem 0 .5rem; font-size: 1.2rem; }
.quiet, dt, thead { color: var(--quiet); }
.warning { padding: .5rem .75rem; border-left: 4px solid var(--soon); background: var(--card); }

.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(6.5rem, 1fr)); gap: .5rem; margin: 0; }
.tiles div, .cards > li, pre { padding: .5rem .75rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); }
.tiles dd { margin: 0; font-size: 1.5rem; font-weight: 600; line-height: 1.1; }
.tiles dt { font-size: .8rem; white-space: nowrap; }
.cards { display: grid; gap: .75rem; margin: 0; padding: 0; list-style: none; }
.cards h3, .cards p { margin: 0; }
.cards h3 { font-size: 1.05rem; }
.cards .warning { margin: .25rem 0; padding-block: 0; }
.changes ul, .answers ul, .operations { margin: 0; padding-left: 1.25rem; }

.badge { padding: 0 .5rem; border: 1px solid; border-radius: 1rem; color: var(--quiet);
  font-size: .8rem; font-weight: 500; white-space: nowrap; }
.owned, .claiming, .added { color: var(--good); }
.counting, .watching, .unassigned, .lapsed { color: var(--soon); }
.due, .proposed, .frozen, .unreadable, .stopped, .lost, .removed { color: var(--bad); }

.bar { display: block; width: 100%; height: 18px; margin-top: .5rem; overflow: visible; }
.track { fill: var(--line); }
.run { fill: currentColor; }
.sent { fill: var(--text); }
.coming { fill: var(--page); stroke: var(--quiet); stroke-width: 2; }
.ends { display: flex; gap: 0 1rem; justify-content: space-between; margin: 0; font-size: .8rem; }

table { width: 100%; border-collapse: collapse; font-size: .925rem; }
th, td { padding: .4rem .75rem .4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; font-weight: 400; }
thead th, .wide { overflow-wrap: normal; }
tbody th { min-width: 7rem; font-weight: 600; }
.reviewed { min-width: 6.5rem; }
.timeline { padding: 0; list-style: none; }
.timeline li { display: grid; grid-template-columns: 12rem 1fr; padding: .3rem 0; border-bottom: 1px solid var(--line); }

.tools, .legend { display: flex; flex-wrap: wrap; gap: .25rem 1rem; align-items: center; justify-content: space-between; }
.tools { margin-bottom: .5rem; font-size: .875rem; }
.legend { margin: 0; justify-content: start; }
select, button { max-width: 13rem; padding: .2rem .5rem; font: inherit; }
/* Each mark has its own letter and shape, so that none depends on colour. */
.mark { display: inline-block; box-sizing: border-box; width: 1.25rem; border: 1.5px solid transparent; border-radius: .25rem;
  font-size: .75rem; line-height: 1.05rem; text-align: center; }
.mark.write { border-color: var(--text); background: var(--text); color: var(--page); }
.mark.frozen { border: 3px double; line-height: .875rem; }
.mark.unclassified { border: 1.5px dashed; border-radius: 50%; color: var(--soon); }
.mark.read { color: var(--quiet); font-weight: 400; }
.held { position: relative; }
.others .held { display: inline-block; margin-right: .5rem; }
.name { margin-left: .25rem; }
.unseen { position: absolute; left: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.map table { font-size: .85rem; }
.map .group th { padding: .2rem .5rem; background: var(--card); }

@media (min-width: 40.01rem) {
  .map { max-height: 90vh; overflow: auto; scroll-padding: 10rem 0 0 12rem; }
  .map table { border-collapse: separate; border-spacing: 0; white-space: nowrap; }
  .map th, .map td { padding-block: .2rem; vertical-align: middle; }
  .map thead th { position: sticky; top: 0; z-index: 2; background: var(--page); vertical-align: bottom; }
  .map tr:not(.group) > :first-child, .map .group span { position: sticky; left: 0; z-index: 1; }
  .map tr:not(.group) > :first-child { max-width: 18rem; overflow: hidden; text-overflow: ellipsis; background: var(--page); }
  .map thead tr:not(.group) > :first-child { z-index: 3; }
  .map .cell { width: 1.25rem; padding-inline: .125rem; border-left: 1px solid var(--line); text-align: center; }
  .map .cell a { display: inline-block; max-height: 10rem; overflow: hidden; text-overflow: ellipsis; writing-mode: vertical-rl; rotate: 180deg; }
  .map .cell .name { display: none; }
  .map .owner { min-width: 9rem; white-space: normal; }
  .map .others { min-width: 14rem; padding-left: .5rem; border-left: 1px solid var(--line); white-space: normal; }
  .map tbody tr:hover td, .map tbody tr:focus-within td { background: var(--card); }
}
@media (max-width: 40rem) {
  .wide, thead, .cell:empty { display: none; }
  tr { padding: .4rem 0; border-bottom: 1px solid var(--line); }
  th, td { padding: 0; border: 0; }
  .pages tr { display: grid; grid-template-columns: 1fr auto; }
  .long { grid-column: 1 / -1; }
  .reviewed::before { content: 'Last reviewed: '; }
  .reviewed { color: var(--quiet); }
  .map tr { display: flex; flex-wrap: wrap; gap: .1rem .75rem; }
  .map th, .map .owner { flex-basis: 100%; }
  .timeline li { grid-template-columns: 1fr; }
}
`;
