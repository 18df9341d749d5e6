import { z } from 'zod';
import { LapseError, TransientError } from '../../config/errors.js';
import type { Person } from '../../register/facts.js';
import type { Standing } from '../hr-files/types.js';
import { slackErrorCode } from '../slack/errors.js';

export interface Answer {
  directory: string;
  standing: Standing;
  /** What the directory showed, as one plain sentence. */
  evidence: string;
  lastDay?: string;
  manager?: string;
}

export interface Directory {
  name: string;
  /** Lists the directory once. Throws if it cannot be read, or holds nobody. */
  open(): Promise<(person: Person) => Promise<Answer>>;
}

export interface Verdict {
  /** Unknown also when directories disagree, which a person must settle. */
  standing: Standing;
  answers: Answer[];
}

export interface OpenDirectories {
  ask(person: Person): Promise<Verdict>;
  /** One entry for each directory that has failed. Read it after asking, since a directory can fail midway. */
  failures: { directory: string; reason: string }[];
}

/** Never throws: a directory that fails answers unknown, so an outage cannot read as a departure. */
export async function openDirectories(directories: Directory[]): Promise<OpenDirectories> {
  const failures: OpenDirectories['failures'] = [];

  function failed(directory: string, error: unknown): Answer {
    const reason = reasonFor(error);
    if (!failures.some((failure) => failure.directory === directory)) failures.push({ directory, reason });
    return { directory, standing: 'unknown', evidence: `Could not be asked. ${reason}` };
  }

  async function open(directory: Directory): Promise<(person: Person) => Promise<Answer>> {
    try {
      const ask = await directory.open();
      return (person) => ask(person).catch((error) => failed(directory.name, error));
    } catch (error) {
      const answer = failed(directory.name, error);
      return async () => answer;
    }
  }

  const opened = await Promise.all(directories.map(open));
  return {
    failures,
    async ask(person) {
      const answers = await Promise.all(opened.map((ask) => ask(person)));
      return { standing: standingFrom(answers), answers };
    },
  };
}

function standingFrom(answers: Answer[]): Standing {
  const says = (standing: Standing) => answers.some((answer) => answer.standing === standing);
  if (says('present') === says('departed')) return 'unknown';
  return says('present') ? 'present' : 'departed';
}

const httpRefusal = z.object({ statusCode: z.number() });

/**
 * Our own errors, which include all of GitHub's, are safe to show. Another library's is explained by its code alone,
 * because its message can quote the request and the token in it.
 */
function reasonFor(error: unknown): string {
  if (error instanceof LapseError || error instanceof TransientError) return error.message;
  if (error instanceof z.ZodError) return 'Its reply was not in the expected form. Check its apiUrl.';
  const code = slackErrorCode(error);
  if (code) return `It answered ${code}. Check the token, and its users:read and users:read.email scopes.`;
  const status = httpRefusal.safeParse(error).data?.statusCode;
  if (!status) return 'It did not answer. Check the network, and run the review again.';
  const remedy =
    status >= 429 ? 'Run the review again later.' : 'Check the name, the token, its permissions and quota.';
  return `It answered HTTP ${status}. ${remedy}`;
}
