import type { Command } from 'commander';
import type { Temporal } from '../client/connection.js';
import type { LapseClient } from '../client/lapse-client.js';
import type { Config } from '../config/schema.js';
import type { Register } from '../register/register.js';
import { configOf } from './command.js';

export interface Session {
  config: Config;
  temporal: Temporal;
  client: LapseClient;
}

/** Connects for the length of one command. */
export async function inSession(running: Command, use: (session: Session) => Promise<void>): Promise<void> {
  const config = await configOf(running);
  const [{ connect }, { lapseClient }] = await Promise.all([
    import('../client/connection.js'),
    import('../client/lapse-client.js'),
  ]);
  const temporal = await connect(config);
  const client = lapseClient(temporal, config);
  try {
    await use({ config, temporal, client });
  } finally {
    await client.close();
  }
}

export async function baseRegister(config: Config): Promise<Register> {
  return (await import('../services/read-base.js')).readBaseRegister(config);
}

/** Throws for a misspelt page. An operator may have no access to the repository, and then the worker checks instead. */
export async function requireKnownPage({ config, temporal }: Session, page: string): Promise<void> {
  const { lapsesOf } = await import('../client/lapses.js');
  if ((await lapsesOf(temporal).describe(page))?.state) return;
  const register = await baseRegister(config).catch(() => undefined);
  if (register) (await import('../register/register.js')).findPage(register, page);
}

/** On stderr, which leaves stdout to the result. */
export function showProgress(doing: string): void {
  console.error(`${doing}…`);
}
