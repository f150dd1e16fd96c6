import { type Driver, selectorNames } from '../../model/driver.js';
import { say } from '../../model/message.js';
import type { JsonDocument } from '../syntax/json.js';
import { has } from '../syntax/validate.js';
import { commandsOf, type EvalTool, format } from './eval-tool.js';

const DRIVER: Driver = {
  name: 'claude plugin eval',
  program: 'claude',
  invokedBy: /\bplugin\s+eval\b/,
  ownFlags: /^--(case|runs|json)$/,
  // The command gets no terminal on which to ask for trust.
  defaults: [['--no-publish'], ['--trust-plugin']],
  output: (path) => ['--json', path],
  fileName: () => 'results.json',
  repeat: (times) => ['--runs', String(times)],
  select: ({ cases }) => ['--case', ...selectorNames(cases).slice(0, 1)],
  groupOf: ({ id }) => id,
};

const isAggregate = ({ value }: JsonDocument) =>
  has(value, 'claudeVersion') || has(value, 'schemaVersion', 'suite', 'cases');

export const claudePluginEval: EvalTool = {
  name: 'claude plugin eval',
  formats: [
    format('json', isAggregate, async () => (await import('./readers/claude-plugin-eval.js')).read, {
      howToRun: () => ({ driver: DRIVER }),
    }),
  ],
  files: { markers: ['claudeVersion'] },
  // Without `--no-publish` it may upload its report.
  commands: commandsOf('claude plugin eval .', '--no-publish --runs'),
  init: {
    signs: ['**/.claude-plugin/plugin.json'],
    runtime: 'node',
    // Ubuntu keeps the sandbox from making namespaces. After 24.04 the kernel's setting no longer lifts that.
    system: {
      runner: 'ubuntu-24.04',
      commands: [
        'sudo apt-get update && sudo apt-get install -y bubblewrap socat',
        'sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0',
      ],
    },
    control: true,
    settlesLifts: true,
    command:
      '@anthropic-ai/claude-code plugin eval . --no-publish --trust-plugin --scaffold --allow-tools Bash Write Edit',
    flags: '--runs 4',
    output: 'evals/results',
    within: '*/aggregate-result.json',
    secrets: ['ANTHROPIC_API_KEY'],
    advice: say`Make \`--allow-tools\` list the tools that your cases need, and no others. \`--scaffold\` runs their set-up scripts.`,
  },
};
