import { oneLine } from '../markdown.js';
import type { Field, Layout } from './layout.js';
import { amongTeams, dissectOwner, hasIdentifier, type Owner, parseOwner, withTeams } from './owner.js';
import { isFullName } from './owner-words.js';

const LONGEST_OWNER = 2000;

export function ownerOf(layout: Layout, field: Field | undefined): Owner {
  if (!field) return parseOwner('');
  const owner = parseOwner(field.value.length > LONGEST_OWNER ? '' : field.value);
  // Nested notes are not WHO, but a leaver who stands in them is still a possible match.
  return { ...owner, text: oneLine(layout.visible.slice(field.start, field.item.end)).slice(0, LONGEST_OWNER) };
}

/** Whether an item nested under the field begins with a person, who may be a co-owner or only a contact. */
export function hasNestedPerson(layout: Layout, field: Field): boolean {
  const nested = layout.visible.slice(field.start + field.value.length, field.item.end).slice(0, LONGEST_OWNER);
  return [...nested.matchAll(/^[ \t]*(?:[*+-]|\d+\.) +(.*)/gm)].some(([, item = '']) => {
    const person = dissectOwner(item).members[0]?.person;
    return hasIdentifier(person) && isFullName(person?.name);
  });
}

/** A name that any page gives as its TEAM is a team wherever it stands. */
export function withKnownTeams<Owned extends { owner: Owner }>(pages: Owned[]): Owned[] {
  const isTeam = amongTeams(pages.flatMap(({ owner }) => owner.team ?? []));
  return pages.map((page) => {
    const owner = withTeams(page.owner, isTeam);
    return owner === page.owner ? page : { ...page, owner };
  });
}
