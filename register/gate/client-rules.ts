/** The rules about a client: it needs a page, a writer's page should be one that lapses, and every change is shown. */
import { posix } from 'node:path';
import { error, note, placeOf, warning } from '../check/finding.js';
import type { Finding } from '../facts.js';
import { codeSpan } from '../markdown.js';
import { isExempt } from '../page/page.js';
import { isProtected, isRosterReadable, rosterOf, scopeClassIn } from '../register.js';
import { listsOf } from '../roster/roster.js';
import { type ClientChange, hasOtherAccess, hasOtherScopes, pagesToTell } from './access.js';
import type { Change } from './change.js';
import { describeOperations, describePages, describeScopeChange } from './describe.js';
import { checkJoinsFrozenPage, checkNotFrozen } from './frozen.js';

function checkHasPage({ base, after }: Change, client: ClientChange): Finding[] {
  const { principal, isNew, isRemoved, pages, formerPages } = client;
  if (isRemoved || pages.length > 0 || isProtected(after, principal)) return [];
  const [former] = formerPages;
  const wasProtected = isRosterReadable(base) && isProtected(base, principal);
  if (!isNew && !former && !wasProtected) return [];

  const start = after.files.template ? `copy ${after.files.template.path} to` : 'write';
  const newPage = posix.join(after.rules.register.directory, `${principal.replace(/[^\w-]+/g, '-')}.mdx`);
  const stillThere = former && after.pages.get(former.slug);
  return [
    error(
      'client-without-page',
      { ...client.place(), about: [principal], cause: stillThere && placeOf(stillThere, 'principals') },
      isNew
        ? `${principal} is new, and no page lists it.`
        : `No page lists ${principal} any more, yet it is still in the roster.`,
      `Add ${codeSpan(principal)} to the Principal field of its page, or ${start} ${newPage}. If it is not used, remove it from the roster.`,
    ),
  ];
}

/** A client escapes the rule when its page becomes exempt, and also when it moves to a page that is. */
function checkStillLapses(change: Change, { principal, pages, formerPages }: ClientChange): Finding[] {
  const { after } = change;
  const former = formerPages.find((page) => !isExempt(page));
  const turned = pages.find(
    (page) => isExempt(page) && formerPages.some((it) => it === change.pages.get(page.slug)?.before && !isExempt(it)),
  );
  const page = turned ?? (pages.every(isExempt) ? pages[0] : undefined);
  if (!former || !page) return [];
  const mayWrite = listsOf(rosterOf(after), principal).some(
    ({ scopes }) => !scopes || scopes.some((scope) => scopeClassIn(after, scope) !== 'read'),
  );
  if (!mayWrite) return [];
  const message = `${principal} can write, and its page ${page.slug} is of the kind ${page.kind}, which never lapses. The access would outlast its owner.`;
  const remedy = `Keep it on a page of the kind ${former.eligible ? former.kind : 'Actuation'}, unless it is your own service's agent.`;
  return [warning('kind-now-exempt', placeOf(page, turned ? 'kind' : 'principals'), message, remedy)];
}

function showAccess({ after }: Change, client: ClientChange): Finding[] {
  if (!hasOtherAccess(client)) return [];
  const { gained, lost } = client.operations;
  const pages = pagesToTell(client);
  const message = [
    `${describeScopeChange(client)} (${describePages(pages)}).`,
    ...(gained.length > 0 ? [`It can now call ${describeOperations(gained)}.`] : []),
    ...(lost.length > 0 ? [`It can no longer call ${describeOperations(lost)}.`] : []),
  ].join(' ');
  const { openapi } = after.rules.scopes;
  const isApiAlone = openapi && !hasOtherScopes(client) && gained.length + lost.length > 0;
  const place = { ...(isApiAlone ? { file: openapi, line: 1 } : client.place()), page: pages[0]?.slug };
  return [note('access-changed', place, message, 'Make sure that this is meant.')];
}

export function checkClientChanges(change: Change): Finding[] {
  return [checkHasPage, checkNotFrozen, checkJoinsFrozenPage, checkStillLapses, showAccess].flatMap((rule) =>
    change.clients.flatMap((client) => rule(change, client)),
  );
}
