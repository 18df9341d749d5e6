import { shellWord } from '../../config/shell.js';
import { onlyWritesUse, writeSetting } from '../../register/check/scopes.js';
import { unique } from '../../register/collections.js';
import { isExempt } from '../../register/page/page.js';
import { freezeEffectOf } from '../../register/plans/effect.js';
import { pagesListing, principalsOf, type Register, rosterOf, scopeClassIn } from '../../register/register.js';
import type { RosterGuess } from '../../register/roster/format.js';
import { scopesOf } from '../../register/roster/roster.js';
import type { ScopeClass } from '../../register/roster/scopes.js';
import { quoteIfNeeded } from '../../register/roster/yaml/list-edit.js';
import { colors, count, printable } from '../terminal.js';
import type { Found } from './search.js';

const CHOOSE_OPENAPI = 'Set scopes.openapi to one of these, or use --openapi.';
const SORT_SCOPES = 'A freeze leaves these. Sort them into scopes.read and scopes.write.';
const ONLY_WRITES = 'Only writing operations use these in the OpenAPI document.';

const list = (items: string[]) => `[${items.map(quoteIfNeeded).join(', ')}]`;

const optional = (key: string, value: string | undefined, example: string) =>
  value === undefined ? `# ${key}: ${example}` : `${key}: ${value}`;

function rosterLines({ format, files, clients, id, scopes, audience }: RosterGuess): string[] {
  const filesLine = `files: ${list(files)}  # list overlays too: each is edited`;
  const lines =
    format === 'clients'
      ? [
          filesLine,
          `clients: ${quoteIfNeeded(clients)}`,
          optional('id', id && quoteIfNeeded(id), 'clientId'),
          optional('scopes', scopes && list(scopes), '[scopes]'),
        ]
      : [`format: ${format}`, filesLine, ...(audience ? [`audience: ${quoteIfNeeded(audience)}`] : [])];
  return [...lines, 'protected: []  # principals that never lose a scope'];
}

function rostersText(rosters: RosterGuess[]): string {
  const [first, further] = rosters.length > 1 ? ['  - ', '    '] : ['  ', '  '];
  return rosters.map((roster) => first + rosterLines(roster).join(`\n${further}`)).join('\n');
}

/** `paths` lead from the settings file to the checkout and to the JSON Schema. */
export function settingsText(
  { branch, directory, rosters, openapi }: Found,
  paths: { checkout: string; schema?: string },
): string {
  const onlyApi = openapi.length === 1 ? openapi.map(quoteIfNeeded)[0] : undefined;
  const editorHint = paths.schema ? `# yaml-language-server: $schema=${paths.schema}\n\n` : '';
  return `${editorHint}# Safe to try: proposals are local branches, and messages go to the worker's output.
repository:
  path: ${paths.checkout === '.' ? '.' : quoteIfNeeded(paths.checkout)}  # for pull requests, put \`github: OWNER/NAME\` in its place and set GITHUB_TOKEN
  branch: ${quoteIfNeeded(branch)}

register:
  directory: ${quoteIfNeeded(directory)}

roster:
${rostersText(rosters)}

# Patterns for scopes whose names do not tell. * matches anything, and read wins.
scopes:
  read: []
  write: []
  ${optional('openapi', onlyApi, 'docs/openapi.yaml')}

review:
  ask: 14d  # each review asks the owners whether their pages are still theirs, and waits this long

# clock:
#   grace: 30d
#   reminders: [7d, 14d, 21d, 27d, 29d]

# Needs SLACK_BOT_TOKEN.
# slack:
#   channel: C0123456789
#   workRequests: C0987654321
`;
}

/**
 * The unclassified scopes that could make a freeze partial. A client is left out only if every page that lists it is
 * exempt. One that no page lists still counts, since it may belong to a page that could not be read in full.
 */
function unclassifiedThatMatter(register: Register): string[] {
  const clients = rosterOf(register).clients.filter(({ id }) => {
    const pages = pagesListing(register, id);
    return pages.length === 0 || !pages.every(isExempt);
  });
  return unique(clients.flatMap(({ lists }) => lists.flatMap(({ scopes }) => scopes ?? [])))
    .filter((scope) => scopeClassIn(register, scope) === 'unclassified')
    .sort();
}

/** What lapse finds with the new settings. The read and write scopes are those of clients whose pages can lapse. */
export function summarize(found: Found, register: Register) {
  const eligible = [...register.pages.values()].filter((page) => page.eligible);
  const principals = unique(eligible.flatMap((page) => principalsOf(register, page)));
  const scopes = unique(principals.flatMap((principal) => scopesOf(rosterOf(register), principal))).sort();
  const ofClass = (wanted: ScopeClass) => scopes.filter((it) => scopeClassIn(register, it) === wanted);
  const unclassified = unclassifiedThatMatter(register);
  const likelyWrites = unclassified.filter((scope) => onlyWritesUse(register, scope));
  const example = eligible.find(
    ({ slug, problems }) => problems.length === 0 && freezeEffectOf(register, slug).removed.length > 0,
  );
  return {
    register: { directory: found.directory, pages: register.pages.size, eligible: eligible.map((page) => page.slug) },
    roster: {
      files: unique(found.rosters.flatMap(({ files }) => files)),
      clients: found.rosters[0]?.clients ?? '',
      principals,
    },
    rosters: found.rosters.map(({ format, files, clients, audience }) => ({
      format,
      files,
      clients: clients || undefined,
      audience,
    })),
    openapi: found.openapi,
    scopes: { write: ofClass('write'), read: ofClass('read'), unclassified },
    suggestedSetting: likelyWrites.length > 0 ? writeSetting(register, likelyWrites) : undefined,
    examplePage: example?.slug,
  };
}

export function formatSummary(
  file: string,
  { register, roster, rosters, openapi, scopes, suggestedSetting, examplePage }: ReturnType<typeof summarize>,
): string {
  const row = (label: string, text: string, advice = '') =>
    `${colors.bold(label.padEnd(14))}${printable(text) || 'none'}${advice && `\n${' '.repeat(14)}${advice}`}`;
  const pages = count(register.pages, 'page');
  const principals = count(roster.principals.length, 'principal');
  const places = rosters.map(({ format, files, clients, audience }) =>
    [files.join(', '), clients ? `at ${clients}` : `as ${format}`, ...(audience ? [`for ${audience}`] : [])].join(' '),
  );
  const next = examplePage
    ? `\`lapse plan ${shellWord(printable(examplePage))}\` shows a freeze.`
    : 'No page has anything to remove yet.';
  return [
    row('Register', `${register.directory}: ${pages}, of which ${register.eligible.length} can lapse`),
    row('Roster', `${places.join('; ')}: ${principals} of those pages`),
    row('OpenAPI', openapi.join(', '), openapi.length > 1 ? CHOOSE_OPENAPI : ''),
    row('Writes', scopes.write.join(', ')),
    row('Reads', scopes.read.join(', ')),
    row('Unclassified', scopes.unclassified.join(', '), scopes.unclassified.length > 0 ? SORT_SCOPES : ''),
    ...(suggestedSetting ? [row('Suggested', suggestedSetting, ONLY_WRITES)] : []),
    '',
    `Wrote ${file}. \`lapse check\` lints the register. ${next}`,
    'Next: `lapse owners`, to see who owns each page and who might.',
  ].join('\n');
}
