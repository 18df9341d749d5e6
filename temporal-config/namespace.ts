import { setTimeout } from 'node:timers/promises';
import { type Client, type Connection, isGrpcServiceError } from '@temporalio/client';
import { encodeSearchAttributeIndexedValueType } from '@temporalio/common/lib/search-attributes.js';
import { LapseError } from '../config/errors.js';
import { DEADLINE, PAGE, STATE } from './search-attributes.js';

const KEYS = [PAGE, STATE, DEADLINE];
export const INVALID_ARGUMENT = 3;

/** Tests them with a query. That needs no operator's rights, and also shows that the server is ready to use them. */
export async function hasSearchAttributes({ workflowService, options }: Client): Promise<boolean> {
  const query = KEYS.map(({ name }) => `${name} IS NOT NULL`).join(' AND ');
  try {
    await workflowService.countWorkflowExecutions({ namespace: options.namespace, query });
    return true;
  } catch (error) {
    if (isGrpcServiceError(error) && error.code === INVALID_ARGUMENT) return false;
    throw error;
  }
}

/** A workflow that sets an unknown search attribute is stuck until it exists, so no worker starts without them. */
export async function ensureSearchAttributes(client: Client, connection: Connection): Promise<void> {
  if (await hasSearchAttributes(client)) return;
  const { namespace } = client.options;
  let added = false;
  for (const { name, type } of KEYS) {
    const searchAttributes = { [name]: encodeSearchAttributeIndexedValueType(type) ?? 0 };
    // It may exist already, or this worker may lack the right. The check below decides.
    await connection.operatorService.addSearchAttributes({ namespace, searchAttributes }).then(
      () => (added = true),
      () => {},
    );
  }
  for (let tries = added ? 120 : 6; tries > 0; tries -= 1) {
    if (await hasSearchAttributes(client)) return;
    await setTimeout(500);
  }
  const wanted = KEYS.map(({ name, type }) => `${name} (${type.toLowerCase()})`).join(', ');
  throw new LapseError(
    `Could not add the search attributes ${wanted} to the namespace ${namespace}. Ask its administrator to add them.`,
  );
}
