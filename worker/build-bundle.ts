/** Run by `npm run build`, so that a worker starts without webpack. */
import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packageFile } from '../config/package.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile('dist/workflows/index.js'),
  payloadConverterPath: packageFile('dist/workflows/payload-converter.js'),
  // Each workflow would otherwise evaluate and hold a copy of zod.
  preloadModules: [packageFile('dist/workflows/messages.js')],
  logger: new DefaultLogger('WARN'),
});
await writeFile(packageFile('dist/workflow-bundle.js'), code);
