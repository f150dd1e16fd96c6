import { groupBy } from '../../../../model/collections.js';
import { fold, type Tag } from '../../../../model/names.js';
import { type Attempt, caseIn, cellIn, evalIn, type Reading } from '../../../../model/reading.js';
import { type Outcome, type Selector, UNNAMED } from '../../../../model/run.js';
import { isCounted } from '../../../../model/tally.js';
import type { Fields } from '../../../syntax/validate.js';

/** A unit test, whose arm, if it has one, is somewhere in its names. */
export interface TestResult extends Omit<Attempt, 'case'> {
  outcome: Outcome;
  tags?: Tag[];
  suite: string;
  name: string;
  file?: string;
  selector?: Selector;
  /** Where the test records them itself. */
  arm?: string;
  harness?: string;
  /** What an eval library recorded as the model, and as the harness that ran it. */
  library?: { model?: string; harness?: string };
}

/** The reason of a test that its runner lets fail. */
export const EXPECTED_FAILURE = 'an expected failure';

/** Splits off pytest-repeat's trailing `i-n`, as in `test[a-2-4]`. The numbers are NaN for a name that has none. */
export function repeatIn(written: string) {
  const [suffix = '', repeat, total] = /[[-](\d+)-(\d+)\]$/.exec(written) ?? [];
  const stem = written.slice(0, written.length - suffix.length);
  return { name: suffix.startsWith('-') ? `${stem}]` : stem, repeat: Number(repeat), total: Number(total) };
}

const WORD = /[\p{L}\p{N}]/u;
const SEGMENT_START = /(^|[[(\-,:/.]|[>›] )$/;
const SEGMENT_END = /^($|[\])\-,:/.]| [>›])/;

interface ArmMatch {
  arm: string;
  rest: string;
  isSegment: boolean;
  rank: number;
}

function without(before: string, after: string): string {
  const opened = /(^|[[(])$/.test(before);
  const joined = opened
    ? before + after.replace(/^( [>›] |[-_,:/. ] ?)/, '')
    : before.replace(/( [>›] |[-_,:/.] ?| )$/, '') + after;
  return joined.replace(/ ?(\[\]|\(\))/, '').trim();
}

/** A whole segment of the name beats a word inside one, then the longer arm wins: `with-skill` over `skill`. */
function findArm(name: string, arms: string[]): ArmMatch | undefined {
  const lowered = name.toLowerCase();
  let best: ArmMatch | undefined;
  for (const arm of arms) {
    const sought = fold(arm);
    for (let at = lowered.indexOf(sought); at >= 0; at = lowered.indexOf(sought, at + 1)) {
      const before = name.slice(0, at);
      const after = name.slice(at + sought.length);
      if (WORD.test(before.slice(-1)) || WORD.test(after.slice(0, 1))) continue;
      const isSegment = SEGMENT_START.test(before.slice(-2)) && SEGMENT_END.test(after);
      const rank = sought.length + (isSegment ? name.length : 0);
      if (!best || rank > best.rank) best = { arm, rest: without(before, after), isSegment, rank };
    }
  }
  return best;
}

function withArm(test: TestResult, candidates: string[]) {
  const [name, suite] = [test.name.normalize(), test.suite.normalize()];
  const inName = findArm(name, candidates);
  const inSuite = inName ? undefined : findArm(suite, candidates);
  return {
    test,
    arm: test.arm || (inName ?? inSuite)?.arm,
    evalName: (inSuite?.rest ?? suite) || UNNAMED,
    caseKey: inName?.rest ?? name,
    /** The arm was found among other words of the name. */
    loosely: !test.arm && inName?.isSegment === false,
  };
}

export function addTests(run: Reading, tests: TestResult[], namedArms: string[]): void {
  const arms = [...new Set([...namedArms, ...tests.flatMap(({ arm }) => arm || [])])];
  // A test that never ran recorded nothing, so the arms that others recorded are looked for in its name.
  const assigned = tests.map((test) =>
    withArm(test, test.arm ? [test.arm] : isCounted(test.outcome) ? namedArms : arms),
  );
  const comparesArms = new Set(assigned.flatMap(({ arm }) => arm ?? [])).size > 1;
  const byCase = groupBy(assigned, ({ evalName, caseKey }) => `${evalName}\0${caseKey}`);
  const lone = new Set([...byCase.values()].filter((same) => same.every(({ arm }) => arm === same[0]?.arm)).flat());
  for (const found of assigned) {
    // `test_starts_without_config` only happens to hold an arm's name. As a control, its failure would not gate.
    const { test, arm, evalName, caseKey } =
      comparesArms && found.loosely && lone.has(found) ? withArm(found.test, []) : found;
    const evaluation = evalIn(run, arm === undefined && arms.length > 0 ? `${evalName} (no arm)` : evalName);
    evaluation.file ??= test.file;
    const cell = cellIn(evaluation, { arm: arm ?? UNNAMED, harness: test.harness || UNNAMED });
    cell.attempts.push({ ...test, case: caseIn(cell, caseKey, { tags: test.tags, selector: test.selector }) });
  }
}

/** What a test recorded about itself, as JUnit properties or Vitest's `meta`. */
export function recordedBy(properties: Fields) {
  const text = (value: unknown) => (typeof value === 'string' ? value.normalize() : undefined);
  const measure = (value: unknown) => (typeof value === 'number' ? value : Number.parseFloat(text(value) ?? ''));
  return {
    arm: text(properties.arm),
    harness: text(properties.harness ?? properties.model),
    tools: measure(properties.tools),
    tokens: measure(properties.tokens),
    cost: measure(properties.cost),
  };
}
