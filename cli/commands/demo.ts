import { command } from '../command.js';

export const demoCommand = command(
  'demo',
  'Run the whole story on a scratch copy of the sample register, a day to a second.',
  'lapse demo',
).action(async () => (await import('../demo/stage.js')).runDemo());
