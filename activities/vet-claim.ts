import { setTimeout } from 'node:timers/promises';
import { SECOND } from '../config/duration.js';
import type { Command } from '../lifecycle/command-schema.js';
import type { Vetted } from '../lifecycle/commands.js';
import type { Person } from '../register/facts.js';
import { parseOwner } from '../register/page/owner.js';
import { type Directory, openDirectories } from '../services/directories/directory.js';

/** A slow directory must not delay a claim. After this long its answer counts as unknown, and the claim goes ahead. */
const PATIENCE = 2 * SECOND;

/** Asks the directories about each claimant, and sets `departed` on the claim of one who has left. */
export function vetClaims(directories: Directory[], commands: (Command & { id: string })[]): Promise<Vetted[]> {
  return Promise.all(
    commands.map(async (it) =>
      it.type === 'claim' ? { ...it, departed: await departedAmong(directories, parseOwner(it.owner).people) } : it,
    ),
  );
}

export async function departedAmong(directories: Directory[], people: Person[]): Promise<Vetted['departed']> {
  const { ask } = await openDirectories(directories.map(impatient));
  for (const person of people) {
    const { standing, answers } = await ask(person);
    const answer = answers.find((it) => it.standing === 'departed');
    if (standing === 'departed' && answer)
      return { people: [person], evidence: `${answer.directory}: ${answer.evidence}` };
  }
  return undefined;
}

function impatient({ name, open }: Directory): Directory {
  const inTime = <Result>(work: Promise<Result>) =>
    Promise.race([
      work,
      setTimeout(PATIENCE, undefined, { ref: false }).then(() => Promise.reject(new Error('Too slow'))),
    ]);
  return {
    name,
    async open() {
      const ask = await inTime(open());
      return (person) => inTime(ask(person));
    },
  };
}
