import { appendFile } from 'node:fs/promises';
import { Option } from 'commander';
import { isoDay } from '../../config/dates.js';
import type { Config } from '../../config/schema.js';
import { fails, withRules } from '../../register/check/severity.js';
import type { Finding } from '../../register/facts.js';
import { command, configOf, printJson } from '../command.js';
import { count } from '../terminal.js';
import { openRegister } from '../working-files.js';

interface Options {
  base?: string;
  strict?: boolean;
  format: 'text' | 'json' | 'github';
}

interface Checked {
  findings: Finding[];
  /** What was checked, for the last line. */
  subject: string;
}

async function checkAll(config: Config, today: string): Promise<Checked> {
  const { checkWithNotes } = await import('../../register/check/check.js');
  const register = await openRegister(config);
  // Findings about the index and the template's sections stay notes here. Only `check --base` can fail on them.
  const findings = withRules(checkWithNotes(register, config, today), config, ({ severity }) => severity === 'note');
  return { findings, subject: count(register.pages.size, 'page') };
}

async function checkChange(base: string, config: Config, today: string, summaryFile?: string): Promise<Checked> {
  const verdict = await (await import('../gate.js')).checkAgainst(base, config, today);
  if (summaryFile)
    await appendFile(summaryFile, (await import('../../wording/access-summary.js')).accessSummary(verdict));
  return { findings: verdict.findings, subject: `Compared with ${base} at ${verdict.commit.slice(0, 7)}` };
}

export const checkCommand = command(
  'check',
  'Lint the register against the roster, or with --base one change to it. Exits 1 on errors.',
  'lapse check --base main',
)
  .option('--base <ref>', 'report only what the working files change since they left this branch or commit')
  .option('--strict', 'fail on warnings too')
  .addOption(
    new Option('--format <format>', 'github prints annotations for GitHub Actions')
      .choices(['text', 'json', 'github'])
      .default('text'),
  )
  .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
  .action(async ({ base, strict, format }: Options, running) => {
    const [config, { formatFindings, publicFields }] = await Promise.all([
      configOf(running),
      import('../check-text.js'),
    ]);
    const today = isoDay(Date.now());
    const summaryFile = format === 'github' ? process.env.GITHUB_STEP_SUMMARY : undefined;
    const { findings, subject } =
      base === undefined ? await checkAll(config, today) : await checkChange(base, config, today, summaryFile);
    if (format === 'json') printJson(findings.map(publicFields));
    else console.log(formatFindings(findings, subject, format));
    if (findings.some((finding) => fails(finding, strict))) process.exitCode = 1;
  });
