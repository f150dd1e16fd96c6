// Runs in which every number differs from its neighbour, so that a swapped column cannot go unseen.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixtureJson, ROOT } from '../support/files.js';
import {
  benchmark,
  cell,
  control,
  evaluation,
  harborJob,
  inspectLog,
  inspectSample,
  plain,
  record,
  rows,
  tries,
  variant,
} from '../support/results.js';

import { COST_BUDGET, NO_PII, supportAgent } from '../support/support-agent.js';

const CITIES = ['Accra', 'Bern', 'Cusco', 'Delhi', 'Essen', 'Fez', 'Goa'];
const byCity = (passes, counted) =>
  Object.fromEntries(passes.map((pass, index) => [CITIES[index], tries(pass, counted)]));

const withEffort = (arm, index) => {
  const [tools, ms, tokens, builds] = arm === 'control' ? [20, 9000, 50_000, 3] : [5, 2000, 1200, 8];
  return {
    tools: tools + index,
    ms: ms + 100 * index,
    tokens: tokens + 10 * index,
    // The twelfth attempt errored, and so was not graded.
    checks: index < 11 ? { builds: index < builds, lints: index > 0 } : {},
    message: `${arm} broke the build`,
  };
};

const skillRun = (passes, parts, fields) =>
  record([evaluation('greets', [control(tries(passes[0], 3)), variant(tries(passes[1], 3), { parts })])], fields);

const sampleRun = (values) => inspectLog(values.map((value, index) => inspectSample(`q${index}`, value)));

const pullRequest = (head, base, policy = '{}') => [
  supportAgent(head),
  ['--base', 'main.json', '--fail-on-regression', '--config', 'policy.yml'],
  { 'main.json': supportAgent(base), 'policy.yml': policy },
];
const againstBase = (head, base, flags = ['--fail-on-regression']) => [
  head,
  ['--base', 'base.json', ...flags],
  { 'base.json': base },
];
const numbered = (count, attemptsOf, extra) =>
  rows(
    { only: Object.fromEntries(Array.from({ length: count }, (_, index) => [`task ${index}`, attemptsOf(index)])) },
    extra,
  );
const faultFile = (path) => fixtureJson(`faults/${path}`);
const scored = (drop) =>
  CITIES.flatMap((city, index) =>
    [0, 1].map((repeat) => ({ case: city, score: 4.5 - index / 10 - repeat / 5 - drop * (1 + index / 7) })),
  );
const steady = numbered(20, () => 'PPP');

/** Runs whose JSON is too long to be worth reading, so only the comment and the text are pinned. */
export const COMMENTS = {
  ...Object.fromEntries(
    ['nochange', 'category', 'judge', 'cost', 'rename'].map((name) => [
      `promptfoo-${name}`,
      pullRequest(`promptfoo-${name}`, 'promptfoo-main'),
    ]),
  ),
  'promptfoo-cost-budget': pullRequest('promptfoo-cost', 'promptfoo-main', COST_BUDGET),
  'promptfoo-safety': pullRequest('promptfoo-safety', 'promptfoo-main', NO_PII),
  ...Object.fromEntries(
    ['same', 'swap', 'dead'].map((name) => [`vitest-${name}`, pullRequest(`vitest-${name}`, 'vitest-main-from-ci')]),
  ),
  'five-hundred-cases-once': againstBase(
    numbered(
      500,
      (index) => (index % 8 === 0 || index > 470 ? 'F' : 'P'),
      (_arm, _attempt, name) => ({ message: name.endsWith('0') ? 'patch does not apply' : 'tests fail' }),
    ),
    numbered(500, (index) => (index % 25 === 0 || index > 480 ? 'F' : 'P')),
  ),
  'scores-only-fell': againstBase(scored(0.6), scored(0)),
  'scores-only-steady': againstBase(
    scored(0).map((row, index) => ({ ...row, score: row.score + (index % 3) / 10 - 0.1 })),
    scored(0),
  ),
  'doubt-regression': againstBase(
    numbered(20, (index) => (index < 8 ? 'PFF' : 'PPP'), { message: 'wrong city' }),
    steady,
    ['--gate', '50%'],
  ),
  'doubt-control-fell': againstBase(
    faultFile('evidence-the-control-collapsed/h.json'),
    faultFile('evidence-the-control-collapsed/b.json'),
  ),
  'doubt-case-gone': againstBase(
    numbered(18, () => 'PPP'),
    steady,
  ),
  'doubt-low-coverage': againstBase(
    numbered(9, () => 'PPP'),
    steady,
    ['--fail-on-worse'],
  ),
  'doubt-untested': againstBase([...steady, ...rows({ only: 'PFF' }, { eval: 'new' })], steady),
  'doubt-lone-control': [rows({ control: 'PPPP' })],
  'doubt-errors': againstBase(
    numbered(20, () => 'PPE', { message: 'rate limit' }),
    steady,
  ),
  'doubt-no-width': [faultFile('evidence-zero-width-interval/h.json'), ['--min-lift', '0']],
  'doubt-cache': [faultFile('evidence-all-from-a-cache/cached.json'), ['--min-lift', '0']],
  'doubt-same-run': [steady, ['--base', 'results.json', '--fail-on-regression']],
  'doubt-no-base': againstBase(steady, [], ['--fail-on-regression', '--allow-missing-base']),
  'low-coverage': againstBase(
    numbered(9, () => 'PPP'),
    steady,
  ),
  quarantined: [
    numbered(20, (index) => (index === 3 ? 'FFF' : 'PPP')),
    ['--base', 'base.json', '--fail-on-regression', '--config', 'policy.yml'],
    {
      'base.json': steady,
      'policy.yml': 'quarantine: [{ case: task 3, until: 2999-02-01, reason: the sandbox is down }]',
    },
  ],
  'reeval-as-set-up': [faultFile('evidence-reeval-defaults/init-defaults.json')],
};

/** Each is `[results, flags, other files]`. */
export const RUNS = {
  'the-example-record': [readFileSync(join(ROOT, 'examples/results/record.json'))],
  'arms-with-checks-and-effort': [
    rows({ control: tries(2, 9), 'with-skill': `${tries(9, 11)}E` }, withEffort),
    ['--min-lift', '0.5'],
  ],
  'a-family-against-its-control': [
    rows({ control: byCity([1, 0, 2, 1, 0, 3, 1], 4), terse: byCity([4, 3, 5, 2, 4, 5, 3], 5) }, { eval: 'routes' }),
    ['--gate', '0.8'],
  ],
  'a-pass-rate-missed': [rows({ only: `${tries(13, 20)}ESS` }, { message: 'wrong total' }), ['--gate', '80%']],
  'worse-than-the-base': [
    rows({ only: byCity([0, 1, 0, 2, 1, 3, 0], 4) }, { eval: 'routes', message: 'no route found' }),
    ['--base', 'base.json', '--fail-on-worse'],
    { 'base.json': rows({ only: byCity([5, 4, 3, 5, 5, 2, 4], 5) }, { eval: 'routes' }) },
  ],
  'changes-since-the-base': [
    record([
      evaluation('kept', [control(tries(1, 5)), variant(tries(7, 8), { gate: 'any', parts: { judge: 'new' } })]),
      evaluation('edited', [plain('PPP', { parts: { sources: 's2' } })]),
      evaluation('added', [plain('PP')]),
    ]),
    ['--base', 'base.json'],
    {
      'base.json': record([
        evaluation('kept', [control(tries(4, 6)), variant(tries(2, 9))]),
        evaluation('edited', [plain('PPPP')]),
        evaluation('removed', [plain('P')]),
      ]),
    },
  ],
  'drops-that-no-rule-blocks': [
    [
      ...rows({ control: tries(10, 10), change: tries(6, 11) }, { eval: 'widened away' }),
      ...rows({ control: 'PP', change: 'PFF' }, { eval: 'too few' }),
      ...rows({ control: tries(6, 8), change: tries(8, 9) }, { eval: 'unsure' }),
      ...rows({ control: tries(3, 7), change: tries(4, 6) }, { eval: 'also unsure' }),
    ],
    ['--fail-on-worse'],
  ],
  'errors-of-each-kind': [
    record([
      evaluation('down', [plain('EEE')]),
      evaluation('no control', [control('EE'), variant('PPPP')]),
      evaluation('one case down', [plain({ a: 'PP', b: 'E', c: 'PPP' })]),
      evaluation('shaky', [plain('PPPEE')]),
    ]),
    ['--max-error-rate', '25%'],
  ],
  'unlucky-under-gate-all': [
    record([
      evaluation('sums', [plain(tries(9, 10))]),
      evaluation('sorts', [cell('-', tries(5, 7))]),
      evaluation('parses', [plain(tries(3, 3))]),
    ]),
  ],
  'pooled-over-history': [
    skillRun([0, 3]),
    ['--history', 'history', '--gate', 'any'],
    {
      'history/1.json': skillRun([2, 1], { environment: 'older' }, { startedAt: '2026-11-01T00:00:00Z' }),
      'history/2.json': skillRun([1, 2], {}, { startedAt: '2026-11-02T00:00:00Z' }),
      'history/3.json': skillRun([0, 3], {}, { startedAt: '2026-11-03T00:00:00Z' }),
    },
  ],
  'promptfoo-with-no-control': [fixtureJson('promptfoo/two-prompts-repeat4.json')],
  'plugin-eval': [fixtureJson('claude-plugin-eval/with-without-runs4.json'), ['--min-lift', '0']],
  'inspect-partial-credit': [sampleRun(['C', 'P', 'I', 'C', 'C']), ['--gate', '0.7']],
  'skill-creator': [
    benchmark([
      ['with_skill', 1, 3, 3],
      ['with_skill', 2, 2, 2],
      ['without_skill', 1, 1, 3],
      ['without_skill', 2, 2, 2],
    ]),
  ],
  'an-unfinished-harbor-job': [
    harborJob({ '1.0': ['a__1', 'a__2', 'b__1'], 0.5: ['b__2'] }, ['c__1'], { n_total_trials: 8 }),
    ['--gate', '0.7'],
  ],
};
