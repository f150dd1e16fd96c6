import { roundedHistory } from '../../judge/rounded.js';
import { runTrend } from '../../pipeline.js';
import { toMarkdown } from '../../report/writers/markdown.js';
import { type Command, optionFor } from '../command.js';
import { complain, OUTPUT_OPTIONS, outputFor } from '../output.js';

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
    const [trend, { layOutTrend }] = [
      await runTrend(inputs, { log: complain, onRead: protect }),
      await import('../../report/trend.js'),
    ];
    await show({
      json: () => roundedHistory(trend),
      markdown: () => toMarkdown(layOutTrend(trend)),
      blocks: () => layOutTrend(trend),
      html: async () => (await import('../../report/html/trend-page.js')).trendPage(trend),
    });
    return 0;
  },
};
