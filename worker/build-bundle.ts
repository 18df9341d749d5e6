/** Run by `npm run build`, so that a worker starts without webpack. */
import { writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packageFile } from '../config/package.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: packageFile('dist/workflows/index.js'),
  payloadConverterPath: packageFile('dist/workflows/payload-converter.js'),
  // Each workflow would otherwise evaluate and hold its own copy of all this code. So no module may keep state.
  preloadModules: [packageFile('dist/workflows/index.js')],
  logger: new DefaultLogger('WARN'),
});
await writeFile(packageFile('dist/workflow-bundle.js'), code);
