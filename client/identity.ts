import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import type { Config } from '../config/schema.js';
import { devFolder } from '../temporal-config/dev-folder.js';

/**
 * What tells this register from others in a namespace. Running clocks are filed under it, so a change would strand
 * them.
 */
export function registerName(config: Config): string {
  return config.name ?? devFolder(config.file).register ?? derivedName(config);
}

function derivedName({ repository, register }: Config): string {
  const { github, path = '.' } = repository;
  const place = github?.toLowerCase() ?? (existsSync(path) ? realpathSync(path) : path);
  const digest = createHash('sha256').update([place, repository.branch, register.directory].join('\n')).digest('hex');
  return `${basename(place)
    .replace(/[^\w.-]+/g, '-')
    .slice(0, 40)}-${digest.slice(0, 8)}`;
}
