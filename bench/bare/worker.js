import { NativeConnection, Worker } from '@temporalio/worker';

const [taskQueue, codePath, tuning] = process.argv.slice(2);
const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
const activities = { write: async (what) => console.log(what) };
const worker = await Worker.create({
  ...JSON.parse(tuning),
  connection,
  taskQueue,
  workflowBundle: { codePath },
  activities,
});
console.log('Ready');
await worker.run();
await connection.close();
