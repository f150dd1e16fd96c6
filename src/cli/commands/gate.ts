import type { Options } from '../../config/options.js';
import { FLAGS } from '../../config/settings.js';
import { roundedReport } from '../../judge/rounded.js';
import { type Finding, finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import type { Evidence } from '../../model/run.js';
import { runGate } from '../../pipeline.js';
import type { RecheckHost } from '../../recheck/run/host.js';
import { layOut } from '../../report/layout.js';
import { commentMarkdown } from '../../report/size/fit.js';
import { NO_LIMITS } from '../../report/size/limits.js';
import type { Verdict } from '../../report/types/report.js';
import { logSafe } from '../../report/writers/untrusted.js';
import { type Command, optionFor } from '../command.js';
import { complain, OUTPUT_OPTIONS, outputFor } from '../output.js';

const EXIT: Record<Verdict, number> = { pass: 0, fail: 1, error: 3 };

/** Standard output is the report's, so all that a recheck prints goes to standard error. */
const ON_A_TERMINAL: RecheckHost = {
  secrets: [],
  log: complain,
  openOutput(title) {
    complain(title);
    return { write: (line) => process.stderr.write(`${logSafe(line)}\n`), close() {} };
  },
};

/** Two files with the same cases, and nothing to say that they are of one commit. */
function meantComparison({ run }: Evidence, { results, base, expectedShards }: Options): Finding[] {
  const [first, second, third] = results;
  if (!first || !second || third || base.length > 0 || expectedShards || run.commit || !run.pooledRepeats) return [];
  const message = say`These two runs were pooled, as repeats of each other. To compare them, run ${`liftgate compare ${first} ${second}`}.`;
  return [finding('caution', 'pooled-not-compared', message)];
}

export const gateCommand: Command = {
  usage: '[RESULTS...]',
  summary:
    'Judges a run. RESULTS are files, folders or globs; label=path names their harness. The default is the newest record in .reeval/runs.',
  options: [...FLAGS.filter((name) => name !== 'results').map(optionFor), ...OUTPUT_OPTIONS],
  inputsFor: (paths) => [['results', paths.join('\n')]],
  async run(inputs) {
    const { show, protect } = outputFor(inputs, 'html', 'junit');
    const report = await runGate(inputs, {
      log: complain,
      onRead: protect,
      forRecheck: async () => ON_A_TERMINAL,
      vet: async (evidence, options) => meantComparison(evidence, options),
    });
    // Without history, the factor effects only repeat the lifts.
    const limits = report.historyRuns > 0 ? NO_LIMITS : { ...NO_LIMITS, effects: 0 };
    await show({
      json: () => roundedReport(report),
      markdown: () => commentMarkdown(report),
      blocks: () => layOut(report, limits, {}),
      html: async () => (await import('../../report/html/run-page.js')).runPage(report),
      junit: async () => (await import('../../report/writers/junit.js')).toJUnit(report),
    });
    return report.blocking ? EXIT[report.outcome] : 0;
  },
};
