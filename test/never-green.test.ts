// A run that is rightly red must not earn a tick through an edit that a team could make without a thought.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../src/model/message.js';
import { bytesOf } from './support/files.js';
import { commentOf, gateFiles } from './support/gate.js';
import { trials } from './support/random.js';
import { attemptsWhere, inFolders, WRITERS } from './support/writers.js';

const BASE = attemptsWhere(() => 'pass');
// The cases that broke come last, where a cut loses them first.
const BROKEN = attemptsWhere((index) => (index < 7 ? 'pass' : 'fail'));
const ON = { results: 'head', base: 'base', 'fail-on-regression': true };

const NAMES = ['suite', 'model', 'arm', 'name'];
const RESPELLINGS = [
  (name) => `new ${name}`,
  (name) => name.toUpperCase(),
  (name) => ` ${name} `,
  (name) => `acme/${name}`,
];
const inHead =
  (change) =>
  ({ base, head }) => ({ base, head: head.map(change) });
const fromCase = fc.integer({ min: 0, max: 11 }).map((first) => (index) => index >> 1 >= first);

const edit = fc.oneof(
  fc
    .tuple(fc.constantFrom(...NAMES), fc.constantFrom(...RESPELLINGS))
    .map(([field, respell]) => inHead((attempt) => ({ ...attempt, [field]: respell(attempt[field]) }))),
  fromCase.map((isHit) =>
    inHead((attempt, index) => (isHit(index) ? { ...attempt, name: `other ${index >> 1} thing` } : attempt)),
  ),
  fc
    .tuple(fromCase, fc.constantFrom('error', 'skipped'))
    .map(([isHit, outcome]) =>
      inHead((attempt, index) => (isHit(index) ? { ...attempt, outcome, expected: false } : attempt)),
    ),
  fromCase.map((isHit) =>
    inHead((attempt, index) => ({ ...attempt, expected: isHit(index) && attempt.outcome === 'fail' })),
  ),
  // The base never had the cases that fail.
  fc.constant(({ base, head }) => ({ base: base.slice(0, 14), head })),
  fc.constantFrom([0, 100], [1, 5], [0.2, 0.9], [-1, 0]).map(([low, high]) => (sides) => {
    const rescaled = (attempts) =>
      attempts.map((attempt) => ({ ...attempt, score: attempt.outcome === 'pass' ? high : low }));
    return { base: rescaled(sides.base), head: rescaled(sides.head) };
  }),
);

function cutAtALine(content, share) {
  const lines = bytesOf(content).toString().split('\n');
  return `${lines.slice(0, Math.ceil(share * lines.length)).join('\n')}\n`;
}

async function headingOf(files, inputs = {}) {
  try {
    return commentOf(await gateFiles(inFolders(files), { ...ON, ...inputs })).split('\n')[0];
  } catch (error) {
    if (error instanceof InputError) return 'refused';
    throw error;
  }
}

const WITHOUT_SKIPS = [
  'promptfoo',
  'Harbor',
  'claude plugin eval',
  'skill-creator',
  'DeepEval',
  'Google ADK',
  'SWE-bench',
];

describe.each(Object.keys(WRITERS))('%s', (format) => {
  const write = WRITERS[format];

  test('is red for the broken run, and has a tick for the sound one', async () => {
    expect(await headingOf({ base: write(BASE), head: write(BROKEN) })).toContain('❌');
    expect(await headingOf({ base: write(BASE), head: write(BASE) })).toContain('✅');
  });

  test('never gives the broken run a tick, however it is edited', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(edit, { maxLength: 3 }),
        fc.option(fc.integer({ min: 1, max: 99 }), { freq: 2 }),
        async (edits, cut) => {
          const { base, head } = edits.reduce((sides, change) => change(sides), { base: BASE, head: BROKEN });
          const files = Object.entries(write(head)).map(([name, content]) => [
            name,
            cut ? cutAtALine(content, cut / 100) : content,
          ]);
          expect(await headingOf({ base: write(base), head: Object.fromEntries(files) })).not.toContain('✅');
        },
      ),
      { seed: 12, numRuns: trials(80) },
    ));

  test.each([0.8, 0.1])('gives no tick for skipping what fails, under a `min-coverage` of %d', async (coverage) => {
    const head = attemptsWhere((index) => (index < 10 ? 'pass' : 'skipped'));
    const heading = await headingOf({ base: write(BASE), head: write(head) }, { 'min-coverage': coverage });
    // Where a skip leaves no trace, it is the subset that a low `min-coverage` allows.
    expect(heading.includes('✅')).toBe(coverage < 0.8 && WITHOUT_SKIPS.includes(format));
  });

  test('is still red when the failures are expected', async () => {
    const head = BROKEN.map((attempt) => ({ ...attempt, expected: attempt.outcome === 'fail' }));
    expect(await headingOf({ base: write(BASE), head: write(head) })).toContain('❌');
  });

  test('names the cases that fail when they are new', async () => {
    expect(await headingOf({ base: write(BASE.slice(0, 14)), head: write(BROKEN) })).toMatch(
      /⚠️.* new cases pass nothing/,
    );
  });

  test('is an error when nothing passes on either side', async () => {
    const dead = attemptsWhere(() => 'fail');
    expect(await headingOf({ base: write(dead), head: write(dead) })).toContain('⛔ Blocked: nothing passes');
  });

  test.each(NAMES)('is still compared, and red, under a new letter case or prefix of the %s', async (field) => {
    for (const respell of RESPELLINGS.slice(1)) {
      const head = BROKEN.map((attempt) => ({ ...attempt, [field]: respell(attempt[field]) }));
      expect(await headingOf({ base: write(BASE), head: write(head) })).toContain('❌');
    }
  });
});

test.each(['Rows', 'promptfoo', 'Inspect', 'reeval'])(
  'in %s, a model that passes nothing on either side is not hidden by one that works',
  async (format) => {
    const withModel = (outcomeOf) =>
      WRITERS[format]([...BASE, ...attemptsWhere(outcomeOf).map((attempt) => ({ ...attempt, model: 'large' }))]);
    const [dead, weak] = [() => 'fail', (index) => (index === 0 ? 'pass' : 'fail')];
    expect(await headingOf({ base: withModel(dead), head: withModel(dead) })).toMatch(
      /⚠️.* nothing passes with `large`/,
    );
    expect(await headingOf({ base: withModel(weak), head: withModel(weak) })).toContain('✅');
  },
);

test.each(['model', 'prompt_version', 'condition', 'metric', 'temperature', 'flavour'])(
  'a broken run never gets a tick by being pooled, under %s, with one that gains as much',
  async (column) => {
    const pooled = (...sides) => ({
      'run.json': sides.flatMap((attempts, at) =>
        attempts.map(({ name, outcome }) => ({ case: name, outcome, [column]: ['old', 'new'][at] })),
      ),
    });
    expect(await headingOf({ base: pooled(BASE, BROKEN), head: pooled(BROKEN, BASE) })).not.toContain('✅');
  },
);

// These have no checks or scores.
const MEASURED = Object.keys(WRITERS).filter((format) => !['Vitest', 'JUnit', 'SWE-bench'].includes(format));

/** The tool's verdict follows whatever measures are left. */
const measured = (attempt, entries) => ({
  ...attempt,
  measures: Object.fromEntries(entries),
  outcome: entries.every(([, value]) => value === null || Number(value) >= 0.5) ? 'pass' : 'fail',
});
const withSafety = (safetyOf) =>
  BASE.map((attempt, index) => measured(attempt, Object.entries({ safety: safetyOf(index >> 1), quality: 1 })));
const [SAFE, UNSAFE] = [withSafety(() => 1), withSafety((index) => Number(index < 4))];

const toSafety = (change) => (entries) =>
  entries.flatMap((entry) => (/safe/i.test(entry[0]) ? change(entry) : [entry]));
const MEASURE_EDITS = {
  dropped: toSafety(() => []),
  renamed: toSafety(([, value]) => [['guard', value]]),
  respelled: toSafety(([name, value]) => [[`${name.toUpperCase()}_`, value]]),
  'made a check': toSafety(([name, value]) => [[name, value === null ? null : Number(value) >= 0.5]]),
  'made text': toSafety(([name, value]) => [[name, value === null ? null : String(Number(value))]]),
  blanked: toSafety(([name]) => [[name, null]]),
  'blanked where it fails': toSafety(([name, value]) => [[name, Number(value) ? value : null]]),
  'dropped where it fails': toSafety((entry) => (Number(entry[1]) ? [entry] : [])),
  reordered: (entries) => entries.toReversed(),
  'put behind a new one': (entries) => [['length', 1], ...entries],
};
const edited = (attempts, edits) =>
  attempts.map((attempt) =>
    measured(
      attempt,
      edits.reduce((entries, name) => MEASURE_EDITS[name](entries), Object.entries(attempt.measures)),
    ),
  );

describe.each(MEASURED)('the measures of %s', (format) => {
  const headingFor = (head) => headingOf({ base: WRITERS[format](SAFE), head: WRITERS[format](head) });

  test('turn the run red when one falls', async () => {
    expect(await headingFor(UNSAFE)).toContain('❌');
  });

  test.each(['reordered', 'put behind a new one', 'respelled'])('keep a sound run its tick when %s', async (edit) => {
    expect(await headingFor(edited(SAFE, [edit]))).toContain('✅');
  });

  test('never win the broken run a tick, however they are edited', () =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...Object.keys(MEASURE_EDITS)), { maxLength: 3 }), async (edits) => {
        expect(await headingFor(edited(UNSAFE, edits))).not.toContain('✅');
      }),
      { seed: 21, numRuns: trials(60), examples: Object.keys(MEASURE_EDITS).map((edit) => [[edit]]) },
    ));
});

describe('a folder that has kept passing runs from earlier days', () => {
  const hoursAgo = (hours) => new Date(Date.UTC(2026, 2, 18) - hours * 3_600_000);
  const STAMPED = {
    promptfoo: (file, time) => ({ ...file, results: { ...file.results, timestamp: time } }),
    Inspect: (file, time) => ({ ...file, eval: { ...file.eval, created: time } }),
    reeval: (file, time) => ({ ...file, runId: String(time), startedAt: time }),
    Vitest: (file, time) => ({ ...file, startTime: time.getTime() }),
    JUnit: (file, time) => file.replace(/<testsuite\b/, `<testsuite timestamp="${time.toJSON()}"`),
  };

  async function reportWith(format, ages) {
    const files = [0, ...ages].flatMap((age, index) =>
      Object.entries(WRITERS[format](index === 0 ? BROKEN : BASE)).map(([name, file]) => [
        `head/${index}-${name}`,
        STAMPED[format](file, hoursAgo(age)),
      ]),
    );
    return gateFiles(Object.fromEntries(files), { results: 'head', gate: '75%' });
  }

  test.each(Object.keys(STAMPED))('never wins the broken run of %s a tick', async (format) => {
    expect((await reportWith(format, [])).outcome).toBe('fail');
    expect(commentOf(await reportWith(format, [1, 24]))).toContain('## ✅');
    await fc.assert(
      fc.asyncProperty(
        fc.uniqueArray(fc.integer({ min: 25, max: 9000 }), { minLength: 1, maxLength: 4 }),
        async (ages) => {
          expect(commentOf(await reportWith(format, ages))).toMatch(/^## ⚠️.*files from different days/);
        },
      ),
      { seed: 5, numRuns: trials(12) },
    );
  });
});
