import { warning } from '../check/finding.js';
import { indexBy, unique } from '../collections.js';
import type { Finding } from '../facts.js';
import { operationName, type Secured } from '../plans/api-impact.js';
import { valueAt } from '../roster/yaml/data.js';
import { lineOf, readYamlFile } from '../roster/yaml/file.js';
import type { SourceFile } from '../source.js';
import { pagesToTell } from './access.js';
import type { Change } from './change.js';
import { describePages } from './describe.js';

/** The operation's line or, if it is dropped, that of what held it. */
function lineIn(document: SourceFile, { path, method }: Secured): number {
  const file = readYamlFile(document);
  const keys = ['paths', path, method.toLowerCase(), 'security'];
  const found = keys.filter((_, at) => valueAt(file.documents[0], ...keys.slice(0, at + 1)) !== undefined);
  return lineOf(file, [0, ...found]);
}

function whatItAsks(operation?: Secured): string {
  if (!operation) return 'is dropped';
  const needed = unique(operation.alternatives.map((scopes) => scopes.join(' and '))).join(', or ');
  return needed ? `now needs ${needed}` : 'no longer takes a token';
}

/** One finding for each operation that the OpenAPI document now denies to clients that could call it. */
export function checkOperations({ clients, after: { files } }: Change): Finding[] {
  const { openapi } = files;
  return [...indexBy(clients, (client) => client.operations.denied)].flatMap(([{ before, after }, broken]) => {
    if (!before || !openapi) return [];
    const name = operationName(after ?? before);
    const who = broken.map((client) => `${client.principal}: ${describePages(pagesToTell(client))}.`).join('\n');
    const place = { file: openapi.path, line: lineIn(openapi, after ?? before) };
    const remedy = after?.alternatives.length
      ? 'Give the scopes to those that use it, in this change, or tell their owners before you merge.'
      : 'Tell their owners before you merge.';
    const message = `${name} ${whatItAsks(after)}, so these can no longer call it:\n${who}`;
    return [warning('operation-lost', place, message, remedy)];
  });
}
