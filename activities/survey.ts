import { isoDay } from '../config/dates.js';
import { eligiblePages } from '../lifecycle/burst.js';
import type { Notice, PageNote, ReviewReport } from '../lifecycle/reports.js';
import { isEnding } from '../lifecycle/states.js';
import { checkRegister } from '../register/check/check.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { isMatchable } from '../register/page/owner-match.js';
import { isExempt, type Page } from '../register/page/page.js';
import { describePerson } from '../register/person.js';
import type { Register } from '../register/register.js';
import type { OpenDirectories, Verdict } from '../services/directories/directory.js';
import { note, type ReviewLists, reviewLists } from '../wording/review-lists.js';
import type { ReadServices } from './services.js';

export interface Overview extends ReviewLists, Pick<ReviewReport, 'eligible' | 'directories'> {
  commit: string;
  ask?: number;
  surveyed: number;
  lapsing: string[];
}

export interface SurveyInput {
  /** One review lists each directory once. */
  runId: string;
  commit: string;
  from: number;
  size: number;
  /** Pages with an open lapse. Whatever a directory says, their owner is not confirmed. */
  lapsing: string[];
}

export interface Survey extends Pick<ReviewReport, 'failures'> {
  notices: Notice[];
  confirmed: PageNote[];
  unverified: PageNote[];
  exempt: PageNote[];
}

/** The eligible pages, and then those of the other kinds. */
function surveyedPages(register: Register): Page[] {
  return [...eligiblePages(register), ...[...register.pages.values()].filter(isExempt)];
}

/** What the review reports without asking a directory. */
export async function overview({
  snapshots,
  config,
  watcher,
  lapses,
  directories,
  now,
}: ReadServices): Promise<Overview> {
  const { commit, register } = await snapshots.latest();
  const pages = eligiblePages(register);
  const findings = checkRegister(register, config, isoDay(now())).sort((a, b) => a.severity.localeCompare(b.severity));
  const [runs, watched] = await Promise.all([lapses.list(), watcher.status()]);
  const unowned = pages.filter(({ owner }) => !owner.people.some(isMatchable));
  return {
    commit,
    ask: config.review.ask,
    surveyed: surveyedPages(register).length,
    lapsing: runs.filter(({ state }) => !isEnding(state) && state !== 'cancelled').map(({ page }) => page),
    eligible: pages.length,
    directories: directories.map(({ name }) => name),
    ...reviewLists({ runs, watched, unowned, findings }, now()),
  };
}

export async function survey(
  register: Register,
  directories: OpenDirectories,
  { from, size, lapsing }: SurveyInput,
): Promise<Survey> {
  const found: Survey = { notices: [], confirmed: [], unverified: [], exempt: [], failures: directories.failures };
  for (const { slug, owner, kind, eligible } of surveyedPages(register).slice(from, from + size)) {
    const verdicts: (Verdict & { person: Person })[] = [];
    for (const person of owner.people) verdicts.push({ person, ...(await directories.ask(person)) });
    const those = (standing: Verdict['standing']) => verdicts.filter((verdict) => verdict.standing === standing);

    if (!eligible) {
      const words = { present: 'is still here', departed: 'HAS LEFT', unknown: 'could not be verified' };
      const owners = verdicts.map(({ person, standing }) => `${describePerson(person)} ${words[standing]}`);
      found.exempt.push(note(slug, `${kind}. ${owners.join(', and ') || owner.text || 'No owner'}`));
      continue;
    }
    const notices = await Promise.all(those('departed').map((verdict) => noticeFrom(verdict, directories)));
    found.notices.push(...notices);
    const unknown = those('unknown').map(({ person, answers }) => `${describePerson(person)}. ${evidenceOf(answers)}`);
    if (unknown.length > 0) found.unverified.push(note(slug, unknown.join(' ')));
    const present = those('present').map(({ person }) => describePerson(person));
    if (present.length > 0 && notices.length === 0 && !lapsing.includes(slug))
      found.confirmed.push(note(slug, present.join(' and ')));
  }
  return found;
}

async function noticeFrom(
  { person, answers }: Verdict & { person: Person },
  directories: OpenDirectories,
): Promise<Notice> {
  // The name reaches a page that gives nothing else only if the directories know the leaver by that name alone.
  const hasNamesake =
    hasIdentifier(person) && person.name && (await directories.ask({ name: person.name })).standing !== 'departed';
  const departed = answers.filter(({ standing }) => standing === 'departed');
  return {
    person: hasNamesake ? { ...person, hasNamesake } : person,
    source: `the register review (${evidenceOf(departed).replace(/\.$/, '')})`,
    lastDay: departed.find(({ lastDay }) => lastDay)?.lastDay,
    manager: departed.find(({ manager }) => manager)?.manager,
  };
}

function evidenceOf(answers: Verdict['answers']): string {
  return answers.map(({ directory, evidence }) => `${directory}: ${evidence}`).join(' ');
}
