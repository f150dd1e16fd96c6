// Generated inputs for the benchmarks. The same arguments always give the same bytes.

import { seeded } from '../test/support/random.js';

const range = (length) => Array.from({ length }, (_, index) => index);
const hash = (random) =>
  range(8)
    .map(() =>
      Math.floor(random() * 2 ** 31)
        .toString(16)
        .padStart(8, '0'),
    )
    .join('');

/** About 5 KB, most of it turns, files and commands that a gate has no use for, as in a real record. */
function attempt(cell, n, rate, { checks, shortTurns }, random) {
  const passed = random() < rate;
  const upTo = (most) => Math.floor(random() * most);
  return {
    id: `${cell}#${n}`,
    cell,
    n,
    outcome: passed ? 'pass' : 'fail',
    error: passed
      ? null
      : { kind: 'assertion', message: 'expected the command to succeed, exit code 1\n--- stderr ---\n' },
    activity: { tools: 3 + upTo(12), fileEdits: upTo(4) },
    timings: { setupMs: upTo(3000), agentMs: 5000 + upTo(60_000), checksMs: upTo(900) },
    usage: { input: upTo(9000), output: upTo(3000), cacheRead: upTo(40_000), cacheWrite: upTo(5000), reasoning: null },
    assertions: range(checks).map((index) => ({
      label: `check ${index}`,
      matcher: 'toSucceed',
      status: passed || index > 0 ? 'pass' : 'fail',
      at: `evals/suite.eval.ts:${10 + index}`,
    })),
    judgements: [],
    turns: range(shortTurns ? 12 : 5).map((index) => ({
      prompt: `Step ${index}: change the module, then run its tests.`,
      status: 'completed',
      durationMs: upTo(20_000),
      text: 'I read the file, made the change and ran the tests. '.repeat(shortTurns ? 1 : 9),
      ...(shortTurns && {
        usage: { input: upTo(900), output: upTo(300) },
        tools: [
          { name: 'read', ms: upTo(90) },
          { name: 'edit', ms: upTo(90) },
        ],
      }),
    })),
    files: range(11).map((index) => ({
      path: `workspace/src/file-${index}.ts`,
      sha256: hash(random),
      bytes: upTo(9000),
    })),
  };
}

export function reevalRecord({ evals = 20, attempts = 10, checks = 3, shortTurns = false, seed = 1 }) {
  const random = seeded(seed);
  const arms = [
    { environment: 'plain', role: 'control', gate: 'none' },
    { environment: 'with-skill', role: 'variant', gate: { passRate: 0.5 }, lift: { minLift: 0 } },
  ];
  const evaluation = (index) => {
    const base = 0.2 + 0.5 * random();
    const cells = arms.map((arm) => ({
      key: `agent/${arm.environment}/docker`,
      harness: 'agent',
      sandbox: 'docker',
      ...arm,
    }));
    return {
      id: `evals/suite.eval.ts › task ${index}`,
      file: 'evals/suite.eval.ts',
      name: `task ${index}`,
      cells,
      attempts: cells.flatMap(({ key }, arm) =>
        range(attempts).map((n) => attempt(key, n + 1, base + 0.3 * arm, { checks, shortTurns }, random)),
      ),
    };
  };
  return JSON.stringify({
    kind: 'reeval-run',
    schemaVersion: 1,
    runId: `run-${seed}`,
    status: 'complete',
    evals: range(evals).map(evaluation),
  });
}

export function rowLines({ evals = 1, cases = 10_000, attempts = 5, checks = 1 }) {
  const random = seeded(2);
  const lines = [];
  for (const index of range(evals * cases)) {
    const base = 0.2 + 0.6 * random();
    for (const [arm, rate] of [
      ['control', base],
      ['with-skill', base + 0.05],
    ]) {
      for (let n = 0; n < attempts; n++) {
        const passed = random() < rate;
        const row = {
          eval: `suite ${Math.floor(index / cases)}`,
          case: `case ${index % cases}`,
          arm,
          harness: 'model-a',
          outcome: passed ? 'pass' : 'fail',
          tools: 3 + Math.floor(random() * 12),
          ms: Math.floor(random() * 60_000),
          tokens: Math.floor(random() * 50_000),
          checks: Object.fromEntries(range(checks).map((check) => [`check ${check}`, passed || check > 0])),
        };
        lines.push(JSON.stringify(row));
      }
    }
  }
  return `${lines.join('\n')}\n`;
}

/** One side of a pull request, with 20 slices, a score, a check and cost. */
export function scannedLines({ cases = 10_000, seed }) {
  const [ofCase, random] = [seeded(3), seeded(seed)];
  const lines = range(cases).flatMap((index) => {
    const rate = 0.6 + 0.4 * ofCase();
    return range(5).map(() =>
      JSON.stringify({
        case: `case ${index}`,
        passed: random() < rate,
        tags: { category: `category ${index % 20}` },
        scores: { helpfulness: Math.round(100 * rate * (0.8 + 0.2 * random())) / 100 },
        checks: { no_pii: random() < 0.99 },
        cost: Math.round(1000 + 9000 * random()) / 1e6,
      }),
    );
  });
  return `${lines.join('\n')}\n`;
}

/** A CSV of 20 cases, with a score in each of many columns. */
export function wideTable({ columns, seed }) {
  const random = seeded(seed);
  const header = ['case', ...range(columns).map((index) => `scores.metric ${index}`)];
  const rows = range(20).map((index) => [`case ${index}`, ...range(columns).map(() => random().toFixed(2))]);
  return `${[header, ...rows].join('\n')}\n`;
}
