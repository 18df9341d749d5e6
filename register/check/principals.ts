import { posix } from 'node:path';
import type { CheckCode } from '../../config/check-rules.js';
import { shellWord } from '../../config/shell.js';
import type { Finding } from '../facts.js';
import { unlistedOverlaysOf } from '../overlays.js';
import type { Page } from '../page/page.js';
import { scopesBackOn } from '../plans/drift.js';
import type { Register } from '../register.js';
import {
  hasPrincipals,
  isProtected,
  pagesListing,
  principalsOf,
  rosterOf,
  scopesOfClass,
  unknownNamesOf,
} from '../register.js';
import { entryWithLoophole, type Roster } from '../roster/roster.js';
import { filesThatMayList, sharerName } from '../sharing.js';
import { eachScopeOf, placeOf, warning } from './finding.js';
import { howToClassify } from './scopes.js';

export function checkPrincipals(register: Register, page: Page): Finding[] {
  // The names in a page that could not be read are guesses.
  if (page.text === '') return [];
  const findings: Finding[] = [];
  const warn = (code: CheckCode, about: string[], message: string, remedy: string) =>
    findings.push(warning(code, placeOf(page, 'principals', about), message, remedy));

  const principals = principalsOf(register, page);
  const unknownNames = unknownNamesOf(register, page);
  for (const name of unknownNames) {
    warn(
      'not-in-roster',
      [name],
      `${name} is not in the roster.`,
      'Correct the id, or move it out of the Principal field.',
    );
  }
  if (!page.eligible) return findings;
  if (hasPrincipals(register, page) === 'unsure') {
    const outcome = page.standingFreeze
      ? 'its freeze may have left their writes live'
      : 'a freeze would remove nothing';
    const message = `The page does not say which clients are its own, so ${outcome}.`;
    warn('no-principal', [], message, 'List its clients in backticks, or write `none`.');
  }
  for (const principal of [...principals, ...unknownNames]) {
    for (const { file, line, isNested } of unlistedOverlaysOf(register, principal)) {
      const [message, remedy] = isNested
        ? [
            `Values nested in this file may hold ${principal}`,
            'Move them to a values file, and add that to roster.files.',
          ]
        : [`This file may hold ${principal}, but is not in roster.files`, 'Add it to roster.files.'];
      const place = { page: page.slug, file, line: line(), about: [`${principal} ${posix.basename(file)}`] };
      findings.push(warning('unlisted-overlay', place, `${message}, so a freeze leaves it as it is.`, remedy));
    }
    const unbound = entryWithLoophole(rosterOf(register), principal);
    if (unbound) {
      const place = { page: page.slug, file: unbound.file, line: unbound.line(), about: [principal] };
      const message = `A freeze may not stop ${principal}. ${unbound.loophole}`;
      findings.push(warning('unenforced-grant', place, message, 'Set that policy, and list the file that holds it.'));
    }
  }

  for (const principal of principals) {
    const listing = filesThatMayList(register, principal);
    const other = listing.find(({ path }) => path !== page.path);
    if (other) {
      const more = listing.length > 2 ? ` and ${listing.length - 2} more` : '';
      const message = `${principal} is also listed on ${sharerName(other)}${more}, so one lapse alone cannot freeze it.`;
      warn('shared-principal', [principal], message, 'Give each relationship its own client.');
    }
    for (const scope of scopesOfClass(register, principal, 'unclassified')) {
      const message = `${principal} holds ${scope}, which is not clearly a read or a write, so a freeze leaves it.`;
      warn('unclassified-scope', eachScopeOf(principal, [scope]), message, howToClassify(register, scope));
    }
    const writes = scopesOfClass(register, principal, 'write');
    // A freeze that could not name the page's clients took nothing from them.
    const missed = page.standingFreeze?.scopes.length === 0 && !other && !isProtected(register, principal);
    if (page.owner.who === 'unassigned' && (!page.standingFreeze || missed) && writes.length > 0) {
      const message = `Nobody owns the page, yet ${principal} holds ${writes.join(', ')}.`;
      const remedy = `Find an owner, or run \`lapse start ${shellWord(page.slug)}\`.`;
      warn('unassigned-with-writes', eachScopeOf(principal, writes), message, remedy);
    }
  }

  for (const { principal, scopes } of scopesBackOn(register, page)) {
    const message = `The page is frozen, yet ${principal} holds ${scopes.join(', ')} again.`;
    warn(
      'writes-came-back',
      eachScopeOf(principal, scopes),
      message,
      `Record the owner with \`lapse claim ${shellWord(page.slug)}\`, or remove the scopes.`,
    );
  }
  return findings;
}

/** Files that look like pages and are not read as pages. */
export function checkStrays({ files, rules }: Register): Finding[] {
  return (files.strays ?? []).map(({ path, line }) => {
    const isBelow = posix.dirname(path) !== (rules.register.directory || '.');
    const [cause, remedy] = isBelow
      ? ['is in a subfolder', `Move it to ${rules.register.directory || 'the root'}, or out of the register.`]
      : ['has no Kind field that can be read', 'Write `* **Kind:** Actuation`, outside any code fence or comment.'];
    return warning(
      'not-a-page',
      { file: path, line, about: [posix.basename(path)] },
      `This looks like a page but ${cause}, so it never lapses.`,
      remedy,
    );
  });
}

export function checkUnlisted(register: Register, { clients, byId }: Roster): Finding[] {
  return clients.flatMap((client) => {
    const { id, file } = client;
    const accountedFor = pagesListing(register, id).length > 0 || isProtected(register, id);
    const writes = accountedFor || byId.get(id)?.[0] !== client ? [] : scopesOfClass(register, id, 'write');
    if (writes.length === 0) return [];
    const place = { file, line: client.line(), about: eachScopeOf(id, writes) };
    const message = `${id} holds ${writes.join(', ')}, but no page lists it, so it can never lapse.`;
    return [warning('unlisted-client', place, message, 'List it on its page, or add it to roster.protected.')];
  });
}
