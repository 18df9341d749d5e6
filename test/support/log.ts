import { createLog, installRuntime } from '../../worker/log.js';

/** Importing this quietens the SDK, which can be done only once in a process. */
export const log = createLog(process.env.LAPSE_LOG_LEVEL ?? 'silent');
installRuntime(log);
