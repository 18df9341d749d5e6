/** Who has left, according to Okta's and GitHub's events. */

import { z } from 'zod';
import { UsageError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { mayBeProposal } from '../../lifecycle/branches.js';
import type { Notice } from '../../lifecycle/reports.js';

const oktaDelivery = z.object({ data: z.object({ events: z.array(z.unknown()) }) });
const oktaType = z.object({ eventType: z.literal('user.lifecycle.deactivate') });
const oktaDeactivation = z.object({
  uuid: z.string(),
  outcome: z.object({ result: z.string() }),
  target: z.array(z.object({ type: z.string(), alternateId: z.string().nullish(), displayName: z.string().nullish() })),
});

const githubEvent = z.object({
  action: z.string(),
  membership: z.object({ user: z.object({ login: z.string() }).nullish() }).optional(),
  organization: z.object({ login: z.string() }).optional(),
});

function parse<Shape>(schema: z.ZodType<Shape>, data: unknown, what: string): Shape {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new UsageError(`This is not ${what}: see ${parsed.error.issues[0]?.path.join('.') || 'its top level'}.`);
}

/** The leaver is the target. The actor is the administrator who deactivated them. */
export function oktaLeavers(body: unknown): { uuid: string; notices: Notice[] }[] {
  const { events } = parse(oktaDelivery, body, 'an Okta event hook').data;
  return events
    .filter((event) => oktaType.safeParse(event).success)
    .map((event) => parse(oktaDeactivation, event, 'an Okta deactivation'))
    .filter(({ outcome }) => outcome.result === 'SUCCESS')
    .map(({ uuid, target }) => ({
      uuid,
      notices: target.flatMap(({ type, alternateId, displayName }) => {
        // A login need not be an email, and Okta writes "unknown" for what it lacks.
        const email = alternateId?.includes('@') ? alternateId : undefined;
        const name = displayName && displayName !== 'unknown' ? displayName : undefined;
        return type === 'User' && (email ?? name)
          ? [{ person: { email, name }, source: 'Okta, which deactivated the account' }]
          : [];
      }),
    }))
    .filter(({ notices }) => notices.length > 0);
}

/**
 * An App's webhook hears from every organisation that installs it, and leaving one of those is not leaving ours.
 * Without `review.githubOrg`, the repository's owner is only a guess at ours. A removal from another `isInDoubt`.
 */
export function githubLeaver(
  body: unknown,
  { review, repository }: Settings,
): { notice?: Notice; isInDoubt?: boolean } {
  const { action, membership, organization } = parse(githubEvent, body, 'a GitHub organization event');
  if (action !== 'member_removed' || !membership?.user) return {};
  const ourOrg = review.githubOrg ?? repository.github?.split('/')[0];
  const isOther = Boolean(ourOrg) && organization?.login.toLowerCase() !== ourOrg?.toLowerCase();
  if (isOther && review.githubOrg) return {};
  const source = `GitHub, which removed them from ${organization?.login ?? 'the organisation'}`;
  return { notice: { person: { github: membership.user.login }, source }, isInDoubt: isOther };
}

const repositoryEvent = z.object({
  repository: z.object({ full_name: z.string() }).optional(),
  ref: z.string().optional(),
  pull_request: z.object({ head: z.object({ ref: z.string() }).optional() }).optional(),
});

/**
 * Whether a `push` or `pull_request` event is about the base branch or a proposal. Such an event only makes the watcher
 * look at the repository, so nothing else in it is used.
 */
export function concernsRegister(body: unknown, { github, branch }: Settings['repository']): boolean {
  const { repository, ref, pull_request } = parse(repositoryEvent, body, 'a GitHub push or pull request event');
  if (github && repository && repository.full_name.toLowerCase() !== github.toLowerCase()) return false;
  const changed = pull_request?.head?.ref ?? ref?.replace('refs/heads/', '');
  return changed === undefined || changed === branch || mayBeProposal(changed);
}
