import { existsSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { UsageError } from '../../config/errors.js';
import { parseSettings } from '../../config/load.js';
import { readWorkingRegister } from '../working-files.js';
import type { Choices } from './choices.js';
import { searchCheckout } from './search.js';
import { settingsText, summarize } from './text.js';

// The settings file is committed, so it may point at the schema only by a path that is the same in every checkout.
const SCHEMA = 'node_modules/ownership-lapse/lapse.schema.json';

/** Searches the current folder, and writes settings only once they have been shown to read it. */
export async function writeSettings(file: string, { register, roster, clients, audience, openapi }: Choices) {
  if (existsSync(file)) throw new UsageError(`${file} already exists. Edit it, or name a new file with --config.`);
  const root = process.cwd();
  const from = (folder: string, path: string) => relative(folder, resolve(path)).replaceAll('\\', '/') || '.';
  const inCheckout = (path: string) => {
    if (existsSync(path) && !from(root, path).startsWith('../../')) return from(root, path);
    throw new UsageError(`There is no ${path} in this checkout. Give its path from ${root}.`);
  };

  const found = searchCheckout(root, {
    register: register && inCheckout(register),
    roster: roster?.map(inCheckout),
    openapi: openapi && inCheckout(openapi),
    clients,
    audience,
  });
  const schema = existsSync(SCHEMA) ? from(dirname(file), SCHEMA) : undefined;
  const text = settingsText(found, { checkout: from(dirname(file), root), schema });
  const summary = summarize(found, await readWorkingRegister(root, parseSettings(file, text)));
  writeFileSync(file, text, { flag: 'wx' });
  return summary;
}
