import type { Settings } from '../../config/schema.js';
import type { Finding } from '../facts.js';
import { isMatchable } from '../page/owner-match.js';
import type { Page } from '../page/page.js';
import type { Register } from '../register.js';
import { placeOf, warning } from './finding.js';

function checkReach(page: Page, { pages }: Pick<Settings, 'pages'>): Finding[] {
  if (!page.eligible || page.owner.channel || pages[page.slug]?.channel) return [];
  const message = "No channel is known on the counterpart's side, so reminders may reach nobody there.";
  const remedy = `Name a #channel in the owner field, or set pages.${page.slug}.channel.`;
  return [warning('nobody-reachable', placeOf(page, 'owner'), message, remedy)];
}

export function checkOwner(_register: Register, page: Page, settings: Pick<Settings, 'pages'>): Finding[] {
  const loose = page.eligible ? page.owner.people.filter((person) => !isMatchable(person)) : [];
  const remedy = 'Write `Name (@handle, email), Team`, or `unassigned, Team` if no person owns it.';
  const unmatchable = loose.map(({ name = '' }) =>
    warning(
      'unmatchable-owner',
      placeOf(page, 'owner', [name]),
      `No notice can match "${name}" for sure, so their leaving would start no clock.`,
      remedy,
    ),
  );
  return [...unmatchable, ...checkReach(page, settings)];
}
