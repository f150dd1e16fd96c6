import * as v from 'valibot';
import { DEFAULT_POLICY_FILE, type Options } from '../config/options.js';
import { FLAGS } from '../config/settings.js';
import { FLAG, NAME, SHARE } from '../config/values.js';
import { plan } from '../judge/sample-size.js';
import { type Finding, finding } from '../model/finding.js';
import { InputError, say } from '../model/message.js';
import type { Evidence } from '../model/run.js';
import { runGate, runTrend } from '../pipeline.js';
import type { RecheckHost } from '../recheck/run/workspace.js';
import { plainText } from '../report/annotations.js';
import { commentMarkdown } from '../report/fit.js';
import { COMMENT_LIMITS, layOut, NO_LIMITS, withFoldsNamed } from '../report/layout.js';
import { layOutPlan } from '../report/plan-layout.js';
import type { Verdict } from '../report/types/report.js';
import { reportJson, trendJson } from '../report/writers/json.js';
import { logSafe } from '../report/writers/untrusted.js';
import { type Command, type Option, optionFor, SEE_HELP } from './command.js';
import { complain, OUTPUT_OPTIONS, outputFor, print } from './output.js';

const EXIT: Record<Verdict, number> = { pass: 0, fail: 1, error: 3 };

/** Standard output holds only the report, so a recheck's output goes to standard error. */
const ON_A_TERMINAL: RecheckHost = {
  secrets: [],
  log: complain,
  openOutput(title) {
    complain(title);
    return { write: (line) => process.stderr.write(`${logSafe(line)}\n`), close() {}, stream: process.stderr };
  },
};

/** Warns if two files have the same cases and no commit in common: the user probably meant `compare`. */
function pooledByMistake({ run }: Evidence, { results, base, expectedShards }: Options): Finding[] {
  const [first, second, third] = results;
  if (!first || !second || third || base.length > 0 || expectedShards || run.commit || !run.pooledRepeats) return [];
  const message = say`These two runs were pooled, as repeats of each other. To compare them, run ${`liftgate compare ${first} ${second}`}.`;
  return [finding('caution', 'pooled-not-compared', message)];
}

const DETAILS: Option = { name: 'details', group: 'Output', help: 'In text, also print what a comment folds away.' };

export const gateCommand: Command = {
  usage: '[RESULTS...]',
  summary:
    'Judges a run. RESULTS are files, folders or globs; label=path names their harness. The default is the records of the newest commit in .reeval/runs.',
  options: [...FLAGS.filter((name) => name !== 'results').map(optionFor), ...OUTPUT_OPTIONS, DETAILS],
  inputsFor: (paths) => [['results', paths.join('\n')]],
  async run(inputs) {
    const { show, protect } = outputFor(inputs, 'html', 'junit');
    const showsDetails = inputs.value(DETAILS.name, FLAG);
    const report = await runGate(inputs, {
      log: complain,
      onRead: protect,
      forRecheck: async () => ON_A_TERMINAL,
      vet: async (evidence, options) => pooledByMistake(evidence, options),
    });
    // Without history, the factor effects only repeat the lifts.
    const limits = report.historyRuns > 0 ? NO_LIMITS : { ...NO_LIMITS, effects: 0 };
    await show({
      json: () => reportJson(report),
      markdown: () => commentMarkdown(report),
      blocks: () =>
        showsDetails
          ? layOut(report, limits, {})
          : withFoldsNamed(layOut(report, { ...COMMENT_LIMITS, effects: limits.effects }, {}), say`With \`--details\``),
      html: async () => (await import('../report/html/run-page.js')).runPage(report),
      junit: async () => (await import('../report/writers/junit.js')).toJUnit(report),
    });
    return report.blocking ? EXIT[report.outcome] : 0;
  },
};

export const compareCommand: Command = {
  ...gateCommand,
  usage: 'compare BASE HEAD',
  summary: 'The same as HEAD --base BASE --fail-on-regression.',
  inputsFor([base, head, extra]) {
    if (base === undefined || head === undefined || extra !== undefined) {
      throw new InputError(
        say`\`liftgate compare\` takes two paths: the base run, then this one. For a run of several files, name their folder or quote a glob.`,
      );
    }
    return [
      ['base', base],
      ['results', head],
      ['fail-on-regression', 'true'],
    ];
  },
};

export const trendCommand: Command = {
  usage: 'trend RUN...',
  summary:
    'Shows the suite over time: steps and slides, broken and flaky cases, and how often the gate would have gone red. Each file or folder is one run.',
  options: [
    ...(
      ['tolerance', 'sliceBy', 'config', 'control', 'arms', 'columns', 'scorer', 'passScore', 'htmlOutputs'] as const
    ).map(optionFor),
    ...OUTPUT_OPTIONS,
  ],
  inputsFor: (paths) => [['results', paths.join('\n')]],
  async run(inputs) {
    const { show, protect } = outputFor(inputs, 'html');
    const trend = await runTrend(inputs, { log: complain, onRead: protect });
    const { layOutTrend } = await import('../report/trend-layout.js');
    await show({
      json: () => trendJson(trend),
      blocks: () => layOutTrend(trend),
      html: async () => (await import('../report/html/trend-page.js')).trendPage(trend),
    });
    return 0;
  },
};

export const planCommand: Command = {
  usage: 'plan --control-rate RATE --variant-rate RATE',
  summary: 'Says how many runs a comparison needs, under --gate, --min-lift and --fail-on-worse.',
  options: [
    ...(['gate', 'minLift', 'failOnWorse'] as const).map(optionFor),
    { name: 'control-rate', takes: 'RATE', group: 'Plan', help: 'The pass rate that the control is expected to have.' },
    { name: 'variant-rate', takes: 'RATE', group: 'Plan', help: 'The same for the variant.' },
    ...OUTPUT_OPTIONS,
  ],
  inputsFor([path]) {
    if (path === undefined) return [];
    throw new InputError(say`\`liftgate plan\` reads no files, but was given ${path}. ${SEE_HELP}`);
  },
  async run(inputs) {
    const [controlRate, variantRate] = [inputs.value('control-rate', SHARE), inputs.value('variant-rate', SHARE)];
    if (controlRate === undefined || variantRate === undefined) {
      throw new InputError(
        say`\`liftgate plan\` needs both pass rates, as in \`--control-rate 0.5 --variant-rate 0.9\`.`,
      );
    }
    const sized = plan(controlRate, variantRate, inputs.policySettings());
    await outputFor(inputs).show({ json: () => sized, blocks: () => layOutPlan(sized) });
    return 0;
  },
};

const ACTION = {
  ...NAME,
  schema: v.pipe(v.string(), v.regex(/^(\w[\w.-]*\/[\w./-]+@[\w./+-]+|\.\/[\w./-]*)$/)),
  expects: 'an action and its version, such as `acme/liftgate@v1`',
};

export const initCommand: Command = {
  usage: 'init [RESULTS]',
  summary:
    'Writes GitHub workflows and a policy file for the eval tool in this folder, or for the one that wrote RESULTS. It overwrites nothing.',
  options: [
    { name: 'uses', takes: 'ACTION', group: 'Init', help: 'Where the action is, as `OWNER/liftgate@v1`.' },
    optionFor('control'),
  ],
  inputsFor([path, extra]) {
    if (extra !== undefined)
      throw new InputError(say`\`liftgate init\` takes one results file, but was also given ${extra}. ${SEE_HELP}`);
    return path === undefined ? [] : [['results', path]];
  },
  async run(inputs) {
    const { setUp } = await import('../init/set-up.js');
    const [results, control] = [inputs.value('results', NAME), inputs.value('control', NAME)];
    const lines = await setUp(results, control, DEFAULT_POLICY_FILE, inputs.value('uses', ACTION));
    await print(`${lines.map(plainText).join('\n')}\n`);
    return 0;
  },
};
