/** Run by `npm run build`, so that a worker starts without webpack. */
import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packageFile } from '../config/package.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile('dist/workflows/index.js'),
  payloadConverterPath: packageFile('dist/workflows/payload-converter.js'),
  // Shared by every workflow, where each would otherwise evaluate and hold its own copy. They keep no state.
  preloadModules: ['zod', packageFile('dist/workflows/messages.js')],
  logger: new DefaultLogger('WARN'),
});
await writeFile(packageFile('dist/workflow-bundle.js'), code);
