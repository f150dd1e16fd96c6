import { FLAGS } from '../../config/settings.js';
import { runGate } from '../../gate.js';
import type { Verdict } from '../../model/report.js';
import { layOut } from '../../present/layout.js';
import { commentMarkdown } from '../../present/size/fit.js';
import { UNLIMITED_ROOM } from '../../present/size/room.js';
import { type Command, optionFor } from '../command.js';
import { complain, OUTPUT_OPTIONS, outputFor } from '../output.js';

const EXIT: Record<Verdict, number> = { pass: 0, fail: 1, error: 3 };

export const gateCommand: Command = {
  usage: '[RESULTS...]',
  summary:
    'Judges a run. RESULTS are files, folders or globs; label=path names their harness. The default is the newest record in .reeval/runs.',
  options: [...FLAGS.filter((name) => name !== 'results').map(optionFor), ...OUTPUT_OPTIONS],
  inputsFor: (paths) => [['results', paths.join('\n')]],
  async run(inputs) {
    const show = outputFor(inputs);
    const report = await runGate(inputs, { log: complain });
    // Without history, the factor effects only repeat the lifts.
    const room = report.historyRuns > 0 ? UNLIMITED_ROOM : { ...UNLIMITED_ROOM, effects: 0 };
    await show({ json: report, markdown: () => commentMarkdown(report), blocks: () => layOut(report, room, {}) });
    return report.blocking ? EXIT[report.outcome] : 0;
  },
};
