import { isoDay } from '../../config/dates.js';
import { planFreeze } from '../../register/plans/freeze.js';
import { command, configOf, printJson } from '../command.js';
import { formatPlan } from '../plan-text.js';
import { openRegister } from '../working-files.js';

export const planCommand = command(
  'plan <page>',
  'Show what a freeze of this page would propose. Writes nothing.',
  'lapse plan dispatch',
)
  .option('--json', 'print the plan, with the whole new files, as JSON')
  .action(async (slug: string, options: { json?: boolean }, running) => {
    const config = await configOf(running);
    const register = await openRegister(config);
    // As if the clock ran out just now.
    const now = Date.now();
    const plan = planFreeze(register, slug, { date: isoDay(now), since: isoDay(now - config.clock.grace) });
    const reader = config.usage && (await import('../../services/prometheus/usage.js'));
    const usage = (await reader?.usageReader(config.usage, process.env)(register, plan.removed)) ?? [];

    if (options.json) {
      const files = plan.files.map(({ path, content }) => ({ path, content }));
      return printJson({ ...plan, partial: plan.surviving.length > 0, files, usage });
    }
    console.log(formatPlan(plan, register.pages.get(slug)?.kind ?? '', usage));
  });
