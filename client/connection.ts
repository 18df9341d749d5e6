import {
  Client,
  Connection,
  type ConnectionOptions,
  isGrpcServiceError,
  ScheduleNotFoundError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { DataConverter } from '@temporalio/common';
import { loadClientConnectConfig } from '@temporalio/envconfig';
import { SECOND } from '../config/duration.js';
import { LapseError, messageOf, UsageError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { MissingKey, payloadCodec } from '../temporal-config/codec.js';
import { type DevFolder, devFolder } from '../temporal-config/dev-folder.js';
import { taskQueueOf } from '../workflows/ids.js';
import { registerName } from './identity.js';

export interface Destination {
  options: Pick<ConnectionOptions, 'tls' | 'metadata'> & { address: string; apiKey?: string };
  namespace: string;
  /** For the server of `lapse dev`: what to say if its disk is full. */
  diskFault?(): string | undefined;
}

/** One register's place in Temporal. */
export interface Temporal {
  client: Client;
  connection: Connection;
  destination: Destination;
  register: string;
  taskQueue: string;
  /** A worker must use the same one as the client, or it could not decrypt what the client sends. */
  dataConverter: DataConverter;
  /** The ids of the keys in LAPSE_PAYLOAD_KEY. */
  keyIds: string[];
}

const CONNECT_TIMEOUT = 5 * SECOND;

/** One page of a history can pass gRPC's limit of 4 MB. The SDK means to allow 128 MB, but leaves `grpc.` off the name. */
const LARGE_REPLIES = { 'grpc.max_receive_message_length': 128 * 1024 * 1024 };

export function embeddedAt(address: string, folder?: DevFolder): Destination {
  return { options: { address }, namespace: 'default', diskFault: folder?.diskFault };
}

/** `TEMPORAL_ADDRESS` first, then a running `lapse dev`, then a Temporal profile, then Temporal's own default. */
function findTemporal(config: Config, env: NodeJS.ProcessEnv): Destination {
  const dev = devFolder(config.file);
  if (!env.TEMPORAL_ADDRESS && dev.address && dev.isRunning()) return embeddedAt(dev.address, dev);
  const { connectionOptions, namespace = 'default' } = standardSettings(env);
  const { address, tls, metadata, apiKey } = connectionOptions;
  // The default port may be some other project's server, which would take a notice and never act on it.
  if (!address && dev.address) {
    throw new LapseError(
      'The embedded Temporal server is not running, or `lapse dev` is suspended. Start it with `lapse dev`, resume it with `fg`, or set TEMPORAL_ADDRESS.',
    );
  }
  return { options: { address: address ?? 'localhost:7233', tls, metadata, apiKey }, namespace };
}

function standardSettings(env: NodeJS.ProcessEnv): ReturnType<typeof loadClientConnectConfig> {
  try {
    return loadClientConnectConfig({ overrideEnvVars: env as Record<string, string> });
  } catch (error) {
    // A parser's message goes on to quote the file, which may hold a key.
    throw new UsageError(`The Temporal settings cannot be read: ${messageOf(error).split('\n')[0]}`);
  }
}

export async function connect(
  config: Config,
  destination: Destination = findTemporal(config, process.env),
  { timeout = CONNECT_TIMEOUT, isWorker = false } = {},
): Promise<Temporal> {
  const { options, namespace } = destination;
  const codec = payloadCodec(process.env.LAPSE_PAYLOAD_KEY, { ignoresUnknownKeys: isWorker });
  const dataConverter = { payloadCodecs: [codec] };
  const connection = Connection.lazy({ ...options, connectTimeout: timeout, channelArgs: LARGE_REPLIES });
  const register = registerName(config);
  const temporal = {
    client: new Client({ connection, namespace, dataConverter }),
    dataConverter,
    keyIds: codec.keyIds,
    connection,
    destination,
    register,
    taskQueue: taskQueueOf(register),
  };
  try {
    await ping(temporal, timeout);
    return temporal;
  } catch (error) {
    await connection.close();
    throw error;
  }
}

export async function ping(temporal: Temporal, timeout: number): Promise<void> {
  const { namespace, diskFault } = temporal.destination;
  const fault = diskFault?.();
  if (fault) throw new TemporalUnreachable(fault);
  await promptly(temporal, () => temporal.connection.workflowService.describeNamespace({ namespace }), timeout);
}

const GRPC = {
  invalidArgument: 3,
  deadlineExceeded: 4,
  notFound: 5,
  permissionDenied: 7,
  unavailable: 14,
  unauthenticated: 16,
};

const grpcCodeOf = (error: unknown) => [error, error instanceof Error && error.cause].find(isGrpcServiceError)?.code;

/** Makes calls with a deadline, since the SDK would otherwise keep trying, and words what went wrong with the server. */
export async function promptly<Result>(
  temporal: Temporal,
  call: () => Promise<Result>,
  timeout = 10 * SECOND,
): Promise<Result> {
  const { options, namespace, diskFault } = temporal.destination;
  try {
    return await temporal.connection.withDeadline(Date.now() + timeout, call);
  } catch (error) {
    if (error instanceof Error && error.cause instanceof MissingKey) throw error.cause;
    const code = grpcCodeOf(error);
    if (code === GRPC.unavailable || code === GRPC.deadlineExceeded) {
      throw new TemporalUnreachable(
        diskFault?.() ??
          `Cannot reach Temporal at ${options.address}. Start one with \`lapse dev\`, or check TEMPORAL_ADDRESS and the TLS settings.`,
      );
    }
    if (code === GRPC.notFound)
      throw new TemporalRefusal(`Temporal has no namespace ${namespace}. Create it, or set TEMPORAL_NAMESPACE.`);
    if (code === GRPC.permissionDenied || code === GRPC.unauthenticated) {
      throw new TemporalRefusal(
        `Temporal at ${options.address} refused the credentials. Check TEMPORAL_API_KEY or the TLS settings.`,
      );
    }
    throw error;
  }
}

/** Pass it to `.catch`, to get undefined for a workflow or a schedule that does not exist. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError || error instanceof ScheduleNotFoundError) return undefined;
  throw error;
}

/** Not a `LapseError`, so that an activity retries it. */
class TemporalUnreachable extends Error {}

class TemporalRefusal extends LapseError {}

/** Whether a call failed because of the server or the way to it, and not because of what was asked. */
export function isTemporalFault(error: unknown): boolean {
  if (error instanceof TemporalUnreachable || error instanceof TemporalRefusal) return true;
  const code = grpcCodeOf(error);
  return code !== undefined && code !== GRPC.invalidArgument;
}
