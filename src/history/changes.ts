// The steps and slides in the pass rate, the scores and the cost, and in each slice and model.

import { effortValues, scoreValues } from '../compare/estimate.js';
import { type Policy, settingIn } from '../config/policy.js';
import { groupBy, groupsOf, isPresent } from '../model/collections.js';
import type { CaseTally } from '../model/run.js';
import { counted, signOf } from '../model/tally.js';
import type { Change, History, MeasureLine } from '../report/types/history.js';
import { slicesOf } from '../scan/groups.js';
import { mean, sum, total } from '../stats/summary.js';
import { dispersionOf, levelsOf, type Moments, meanOf, momentsOf, type Row, samplingNoise } from './series/levels.js';
import { type Shape, shapeOf } from './series/shape.js';
import type { CaseSeries, Timeline } from './timeline.js';

/** The false-positive rates: one shared by the suite's measures, and one by its slices and models. */
const ALPHAS = { suite: 0.05, parts: 0.04 };
const MOST_SCORES = 20;
/** The smallest change that is reported, as a share of the measure's scale. */
const SMALLEST_CHANGE = 0.03;
/** Doubling the cost is about as large as losing 14 points. */
const COST_SCALE = 5;
/** A part that changes with the suite is reported only if it changes this many times as much. */
const STANDS_OUT = 1.5;

/** One measure of the suite, a slice or a model, with a row for each of its cases. */
interface Series extends Pick<Change, 'scope' | 'name' | 'kind' | 'measure'> {
  rows: Row[];
  /** −1 where lower is better. */
  sign: number;
}

interface Measure extends Pick<Series, 'kind' | 'measure' | 'sign'> {
  read(tally: CaseTally): Moments | undefined;
}

const readPasses = (tally: CaseTally) => ({ n: counted(tally), sum: tally.pass, squares: tally.pass });

const readValues = (valuesIn: (tally: CaseTally) => number[] | undefined) => (tally: CaseTally) => {
  const values = valuesIn(tally);
  return values && momentsOf(values);
};

const PASS_RATE: Measure = { kind: 'rate', measure: 'pass rate', sign: 1, read: readPasses };
const COST: Measure = { kind: 'cost', measure: 'cost', sign: -1, read: readValues(effortValues('cost')) };

/** The measure that decides comes first. */
function measuresIn(cases: CaseSeries[]): Measure[] {
  const kinds = new Map([...new Set(cases.map(({ cell }) => cell.cell))].flatMap(({ scores }) => [...scores]));
  const deciding = cases.every(({ score }) => score !== undefined) ? cases[0]?.score : undefined;
  const others = [...kinds].flatMap(([name, { average, aside }]) =>
    average || aside || name === deciding ? [] : [name],
  );
  const ofScore = (name: string): Measure => ({
    kind: 'score',
    measure: name,
    sign: signOf(kinds.get(name)),
    read: readValues(scoreValues(name)),
  });
  return [deciding === undefined ? PASS_RATE : ofScore(deciding), ...others.slice(0, MOST_SCORES).map(ofScore), COST];
}

function seriesIn({ cases }: Timeline, { layers }: Policy): { ofSuite: Series[]; ofParts: Series[] } {
  const measures = measuresIn(cases);
  const seriesFor = (
    scope: Series['scope'],
    name: string,
    members: CaseSeries[],
    { read, ...measure }: Measure,
  ): Series[] => {
    const own = measure.kind === 'rate' ? members.filter(({ score }) => score === undefined) : members;
    const rows = own
      .map(({ tallies }) => tallies.map((tally) => tally && read(tally)))
      .filter((row) => row.some(isPresent));
    return rows.length > 0 ? [{ scope, name, ...measure, rows }] : [];
  };
  const parts = [
    ...[...groupBy(cases, ({ cell }) => cell.cell.harness)].map(([name, own]) => ({
      scope: 'harness' as const,
      name,
      cases: own,
    })),
    ...slicesOf(cases, settingIn(layers, 'sliceBy')?.value).map((slice) => ({ ...slice, scope: 'slice' as const })),
  ].filter((part) => part.cases.length < cases.length);
  return {
    ofSuite: measures.flatMap((measure) => seriesFor('suite', 'suite', cases, measure)),
    ofParts: parts.flatMap((part) => seriesFor(part.scope, part.name, part.cases, measures[0] ?? PASS_RATE)),
  };
}

const inRuns = (row: Row, runs: number[]) => runs.flatMap((run) => row[run] ?? []);

/** For cost, the total of an average run. For any other measure, the mean of the cases' means. */
function levelOver(rows: Row[], kind: Series['kind'], runs: number[]): number {
  const values = rows.map((row) =>
    mean(inRuns(row, runs).map((moments) => (kind === 'cost' ? moments.sum : meanOf(moments)))),
  );
  return kind === 'cost' ? total(values) : mean(values);
}

function levelIn(rows: Row[], kind: Series['kind'], run: number): number | null {
  const present = rows.filter((row) => row[run]);
  return present.length > 0 ? levelOver(present, kind, [run]) : null;
}

function lineOf({ rows, sign: _sign, ...named }: Series, { runs }: Timeline): MeasureLine {
  return { ...named, values: runs.map((_, run) => levelIn(rows, named.kind, run)) };
}

/** How large a change is, on one scale for rates, scores and costs. */
export function sizeOf({ kind, before, after }: Change): number {
  if (kind === 'cost') return Math.abs(Math.log(after / before)) / COST_SCALE;
  return Math.abs(after - before) / Math.max(1, Math.abs(before), Math.abs(after));
}

/** `steps`, `outliers` and `runs` are indexes of the timeline's runs. `runs` are the full ones that have the measure. */
function shapeIn({ rows, kind }: Series, { fullRuns }: Timeline, alpha: number): Shape & { runs: number[] } {
  const levels = levelsOf(
    rows.map((row) => fullRuns.map((run) => row[run])),
    fullRuns.length,
  );
  const runs = fullRuns.filter((_, at) => levels[at] !== undefined);
  const values = levels.filter(isPresent);
  const typical = Math.abs(mean(values)) || 1;
  const noise = samplingNoise(rows, runs);
  const attempts = sum(rows, (row) => sum(inRuns(row, runs), ({ n }) => n)) / runs.length;
  // A rate's noise is at least one attempt's worth. Costs change by ratios, so they are fitted on a log scale.
  const shape =
    kind === 'cost'
      ? shapeOf(
          values.map((value) => Math.log(Math.max(value, typical / 100))),
          Math.max(noise / typical, 0.01),
          alpha,
        )
      : shapeOf(values, Math.max(noise, kind === 'rate' ? 1 / attempts : typical / 200), alpha);
  const runsAt = (indexes: number[]) => indexes.map((index) => runs[index] ?? 0);
  return { runs, slope: shape.slope, steps: runsAt(shape.steps), outliers: runsAt(shape.outliers) };
}

const clamp = (value: number, lowest: number, highest: number) => Math.min(highest, Math.max(lowest, value));

function changesIn(
  { rows, sign, ...named }: Series,
  shape: ReturnType<typeof shapeIn>,
  { runs: all }: Timeline,
): Change[] {
  const { kind } = named;
  const usual = shape.runs.filter((run) => !shape.outliers.includes(run));
  const stretches = groupsOf(usual, (run) => shape.steps.filter((step) => step <= run).length);
  const sharedBy = (...sides: number[][]) => rows.filter((row) => sides.every((runs) => inRuns(row, runs).length > 0));
  const slid = (level: number, runs: number) => {
    if (kind === 'cost') return level * Math.exp(shape.slope * runs);
    const moved = level + shape.slope * runs;
    return kind === 'rate' ? clamp(moved, 0, 1) : moved;
  };
  /** The fitted level at a stretch's first run (−1) or its last (1), though never beyond what its runs reached. */
  const endOf = (shared: Row[], runs: number[], end: -1 | 1) => {
    const middle = levelOver(shared, kind, runs);
    if (shape.slope === 0) return middle;
    const reached = [middle, ...runs.flatMap((run) => levelIn(shared, kind, run) ?? [])];
    return clamp(slid(middle, (end * (runs.length - 1)) / 2), Math.min(...reached), Math.max(...reached));
  };
  const steps = stretches.slice(1).map((later, at) => {
    const earlier = stretches[at] ?? [];
    const shared = sharedBy(earlier, later);
    return { shared, run: all[later[0]]?.name, before: endOf(shared, earlier, 1), after: endOf(shared, later, -1) };
  });
  const slides = (shape.slope === 0 ? [] : stretches.slice(0, 1)).map((first) => {
    const quarter = Math.ceil(first.length / 4);
    const shared = sharedBy(first.slice(0, quarter), first.slice(-quarter));
    const before = endOf(shared, first, -1);
    const besideSteps = steps.length > 0;
    const after = besideSteps ? slid(before, usual.length - stretches.length) : endOf(shared, first, 1);
    return { shared, before, after, besideSteps };
  });
  return [...steps, ...slides].flatMap(({ shared, ...figures }) => {
    const change = { ...named, ...figures, isWorse: sign * (figures.after - figures.before) < 0 };
    return shared.length > 0 && sizeOf(change) >= SMALLEST_CHANGE ? [change] : [];
  });
}

/** `outliers` are the indexes of single runs far from their neighbours, such as an outage that was recorded as failures. */
export function changesOf(
  timeline: Timeline,
  policy: Policy,
): Pick<History, 'changes' | 'slides' | 'lines' | 'dispersion'> & { outliers: number[] } {
  const { ofSuite, ofParts } = seriesIn(timeline, policy);
  const examined = (some: Series[], alpha: number) =>
    some.map((series) => {
      const shape = shapeIn(series, timeline, alpha / some.length);
      return { series, shape, changes: changesIn(series, shape, timeline) };
    });
  const [inSuite, inParts] = [examined(ofSuite, ALPHAS.suite), examined(ofParts, ALPHAS.parts)];
  const [main] = inSuite;
  const runIndex = ({ run }: Change) => timeline.runs.findIndex(({ name }) => name === run);
  const repeatsSuite = (part: Change) =>
    main?.changes.some(
      (ofMain) =>
        ofMain.isWorse === part.isWorse &&
        (ofMain.run === undefined || part.run === undefined || Math.abs(runIndex(ofMain) - runIndex(part)) <= 1) &&
        sizeOf(part) < STANDS_OUT * sizeOf(ofMain),
    );
  const all = [
    ...inSuite.flatMap(({ changes }) => changes),
    ...inParts.flatMap(({ changes }) => changes.filter((change) => !repeatsSuite(change))),
  ].sort((a, b) => sizeOf(b) - sizeOf(a));
  const steps = timeline.fullRuns.filter((run) =>
    all.some((change) => change.measure === main?.series.measure && runIndex(change) === run),
  );
  return {
    changes: all.filter(({ run }) => run !== undefined),
    slides: all.filter(({ run }) => run === undefined),
    lines: [...ofSuite, ...ofParts].map((series) => lineOf(series, timeline)),
    dispersion: main ? dispersionOf(main.series.rows, main.shape.runs, steps) : null,
    outliers: main?.shape.outliers ?? [],
  };
}
