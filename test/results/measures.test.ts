import { expect, test } from 'vitest';
import { cellsOf } from '../../src/model/cells.js';
import { readResults } from '../../src/results/read-results.js';
import { bytesOf, fixtureJson } from '../support/files.js';
import { benchmark, harborTrial, inspectLog, inspectSample, plain, recordOf } from '../support/results.js';

const promptfoo = fixtureJson('promptfoo/two-prompts-repeat4.json');
promptfoo.results.results = [
  {
    ...promptfoo.results.results[0],
    success: false,
    failureReason: 1,
    error: 'too curt',
    cost: 0.02,
    namedScores: { tone: 0.25 },
    testCase: { metadata: { category: 'refunds', _own: 'x', story: 'long '.repeat(40) } },
    gradingResult: { componentResults: [{ pass: true, score: 0.7, assertion: { type: 'similar' } }] },
  },
];

test.each([
  [
    'promptfoo',
    promptfoo,
    {
      case: { tags: [['category', 'refunds']] },
      scores: [
        { name: 'tone', value: 0.25 },
        { name: 'similar', value: 0.7 },
      ],
      cost: 0.02,
      reason: 'too curt',
    },
  ],
  [
    'Inspect',
    inspectLog([inspectSample(1, 'P', { metadata: { level: 2 }, model_usage: { m: { total_cost: 0.5 } } })]),
    { case: { tags: [['level', '2']] }, scores: [{ name: 'match', value: 0.5 }], cost: 0.5 },
  ],
  [
    'Harbor',
    harborTrial('a__1', 0.4, { agent_result: { cost_usd: 3 } }),
    { scores: [{ name: 'reward', value: 0.4 }], cost: 3 },
  ],
  ['skill-creator', benchmark([['with_skill', 1, 1, 4]]), { score: 0.25, reason: 'check 1' }],
  [
    'reeval',
    recordOf(plain('F', { each: () => ({ grades: [{ grader: 'style', score: 0.6 }] }) })),
    { outcome: 'fail', scores: [{ name: 'style', value: 0.6 }] },
  ],
  [
    'Rows',
    [{ score: 40, scores: { tone: 3 }, tags: ['smoke'], cost: 0.1, message: 'rude' }],
    {
      case: { tags: [['tag', 'smoke']] },
      outcome: undefined,
      score: 40,
      scores: [{ name: 'tone', value: 3 }],
      cost: 0.1,
      reason: 'rude',
    },
  ],
])('%s gives scores uncut, with tags, cost and a reason', async (_, content, attempt) => {
  const [reading] = await readResults('results.json', bytesOf(content), { arms: [], root: '/' });
  reading.stream?.((streamed, cell) => cell.attempts.push(streamed));
  expect(cellsOf(reading)[0].attempts).toMatchObject([attempt]);
});
