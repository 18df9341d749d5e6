import { Command } from 'commander';
import { loadConfig } from '../config/load.js';
import type { Config } from '../config/schema.js';
import { spellControls } from './terminal.js';

/** A command with its help text. Its action should import Temporal and the other clients lazily, so that `plan` stays quick. */
export function command(usage: string, description: string, example: string): Command {
  const [name, ...operands] = usage.split(' ');
  const made = new Command(name).description(description).addHelpText('after', `\nExample:\n  ${example}`);
  for (const operand of operands) made.argument(operand);
  return made;
}

/** The settings that the global `--config` flag names. */
export function configOf(running: Command): Promise<Config> {
  return loadConfig(running.optsWithGlobals<{ config?: string }>().config);
}

export function printJson(data: unknown): void {
  console.log(spellControls(JSON.stringify(data, null, 2)));
}

export function signed(made: Command): Command {
  return made.option('--as <name>', 'who acts, for the record (default: your user name)');
}

export interface JobFlags {
  as?: string;
  dryRun?: boolean;
  confirm?: boolean;
  json?: boolean;
}

export function withJobFlags(made: Command): Command {
  return signed(made)
    .option('--dry-run', 'say what would happen, and start nothing')
    .option('--confirm', 'go ahead even if many pages would lapse at once, or a file may list all staff')
    .option('--json', 'print the report as JSON');
}
