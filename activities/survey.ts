import { isoDay } from '../config/dates.js';
import { eligiblePages } from '../lifecycle/burst.js';
import { isAmong } from '../lifecycle/people.js';
import type { ExemptNote, Notice, PageNote, ReviewReport } from '../lifecycle/reports.js';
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
  staying: SurveyInput['staying'];
}

export interface SurveyInput {
  /** The review's run. Its steps share one listing of each directory under this id. */
  runId: string;
  commit: string;
  from: number;
  size: number;
  /** The pages with an open lapse. An active account proves nothing there, since its owner may have changed teams. */
  lapsing: string[];
  /** For each of those pages, the owners who are not leaving it. Only they can be confirmed. */
  staying?: [page: string, owners: Person[]][];
}

export interface Survey extends Pick<ReviewReport, 'failures'> {
  notices: Notice[];
  confirmed: PageNote[];
  unverified: PageNote[];
  exempt: ExemptNote[];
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
    staying: runs
      .filter(({ state }) => state === 'watching' || state === 'claiming')
      .map(({ page, view }) => [page, view.waitingFor.staying]),
    eligible: pages.length,
    directories: directories.map(({ name }) => name),
    ...reviewLists({ runs, watched, unowned, findings }, now()),
  };
}

export async function survey(
  register: Register,
  directories: OpenDirectories,
  { from, size, lapsing, staying }: SurveyInput,
): Promise<Survey> {
  const found: Survey = { notices: [], confirmed: [], unverified: [], exempt: [], failures: directories.failures };
  const stayingOn = new Map(staying);
  for (const { slug, owner, kind, eligible } of surveyedPages(register).slice(from, from + size)) {
    const verdicts: (Verdict & { person: Person })[] = [];
    for (const person of owner.people) verdicts.push({ person, ...(await directories.ask(person)) });
    const those = (standing: Verdict['standing']) => verdicts.filter((verdict) => verdict.standing === standing);

    if (!eligible) {
      const words = { present: 'is still here', departed: 'HAS LEFT', unknown: 'could not be verified' };
      const owners = verdicts.map(({ person, standing }) => `${describePerson(person)} ${words[standing]}`);
      const text = `${kind}. ${owners.join(', and ') || owner.text || 'No owner'}`;
      found.exempt.push({ ...note(slug, text), hasLeaver: those('departed').length > 0 });
      continue;
    }
    found.notices.push(...(await Promise.all(those('departed').map((verdict) => noticeFrom(verdict, directories)))));
    const unknown = those('unknown').map(({ person, answers }) => `${describePerson(person)}. ${evidenceOf(answers)}`);
    if (unknown.length > 0) found.unverified.push(note(slug, unknown.join(' ')));
    const present = those('present')
      .filter(({ person }) => !lapsing.includes(slug) || isAmong(person, stayingOn.get(slug) ?? []))
      .map(({ person }) => describePerson(person));
    if (present.length > 0) found.confirmed.push(note(slug, present.join(' and ')));
  }
  return found;
}

async function noticeFrom(
  { person, answers }: Verdict & { person: Person },
  directories: OpenDirectories,
): Promise<Notice> {
  // A notice with a name also matches pages that give only that name. Allow that only if the directories, asked by the
  // name alone, say that this person has left. Otherwise there may be a namesake.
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
