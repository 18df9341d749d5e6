import { z } from 'zod';
import { UsageError } from '../config/errors.js';
import type { Settings } from '../config/schema.js';
import type { Deployment } from '../lifecycle/facts.js';
import { describeIssues } from './notice.js';

export function toDeployment(report: unknown, { deployment }: Settings): Omit<Deployment, 'at'> {
  if (!deployment) throw new UsageError('Set deployment.environments in the settings first.');
  const parsed = z
    .strictObject({
      environment: z.enum(deployment.environments, `expected one of ${deployment.environments.join(', ')}`),
      commit: z
        .string()
        .toLowerCase()
        .regex(/^(?:[\da-f]{40}|[\da-f]{64})$/, 'expected the whole id of a commit'),
    })
    .safeParse(report);
  if (parsed.success) return parsed.data;
  throw new UsageError(describeIssues(parsed.error));
}
