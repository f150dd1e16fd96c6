// The steps and slides in the pass rate, the scores and the cost, and in each slice and model.

import { effortValues, scoreValues } from '../compare/measures.js';
import { type Policy, settingIn } from '../config/policy.js';
import { groupBy, isPresent } from '../model/collections.js';
import type { CaseTally } from '../model/run.js';
import { counted, signOf } from '../model/tally.js';
import type { Change, History, MeasureLine } from '../report/types/trend.js';
import { slicesOf } from '../scan/groups.js';
import { mean, sum, total } from '../stats/summary.js';
import { dispersionOf, levelsOf, type Moments, meanOf, momentsOf, type Row, samplingNoise } from './series/levels.js';
import { type Shape, shapeOf } from './series/shape.js';
import type { CaseSeries, Timeline } from './timeline.js';

/** The chance of a false change, for the suite's measures together and for its parts together. Both are upper bounds. */
const FALSE_CHANGE = { suite: 0.05, parts: 0.04 };
const MOST_SCORES = 20;
/** No smaller change is told, as a share of the measure's scale. */
const SMALLEST = 0.03;
/** Doubling the cost is about as large as losing 14 points. */
const COST_SCALE = 5;
/** A part that changes with the suite is told only if it changes this many times as much. */
const STANDS_OUT = 1.5;

interface Followed extends Pick<Change, 'scope' | 'name' | 'kind' | 'measure'> {
  rows: Row[];
  /** −1 where lower is better. */
  sign: number;
}

interface Measure extends Pick<Followed, 'kind' | 'measure' | 'sign'> {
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

function followedIn({ cases }: Timeline, { layers }: Policy): { ofSuite: Followed[]; ofParts: Followed[] } {
  const measures = measuresIn(cases);
  const follow = (
    scope: Followed['scope'],
    name: string,
    members: CaseSeries[],
    { read, ...measure }: Measure,
  ): Followed[] => {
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
    ofSuite: measures.flatMap((measure) => follow('suite', 'suite', cases, measure)),
    ofParts: parts.flatMap((part) => follow(part.scope, part.name, part.cases, measures[0] ?? PASS_RATE)),
  };
}

const inRuns = (row: Row, runs: number[]) => runs.flatMap((run) => row[run] ?? []);

/** A cost is a whole run's, and any other level the mean of the cases' means. */
function levelOver(rows: Row[], kind: Followed['kind'], runs: number[]): number {
  const values = rows.map((row) =>
    mean(inRuns(row, runs).map((moments) => (kind === 'cost' ? moments.sum : meanOf(moments)))),
  );
  return kind === 'cost' ? total(values) : mean(values);
}

function lineOf({ rows, sign: _sign, ...named }: Followed, { runs }: Timeline): MeasureLine {
  const values = runs.map((_, run) => {
    const present = rows.filter((row) => row[run]);
    return present.length > 0 ? levelOver(present, named.kind, [run]) : null;
  });
  return { ...named, values };
}

/** How large a change is, on one scale for rates, scores and costs. */
export function sizeOf({ kind, before, after }: Change): number {
  if (kind === 'cost') return Math.abs(Math.log(after / before)) / COST_SCALE;
  return Math.abs(after - before) / Math.max(1, Math.abs(before), Math.abs(after));
}

/** Its steps and outliers go by the places of the runs. `runs` are the whole ones that have the measure. */
function shapeIn({ rows, kind }: Followed, { fullRuns }: Timeline, alpha: number): Shape & { runs: number[] } {
  const levels = levelsOf(
    rows.map((row) => fullRuns.map((run) => row[run])),
    fullRuns.length,
  );
  const runs = fullRuns.filter((_, at) => levels[at] !== undefined);
  const values = levels.filter(isPresent);
  const typical = Math.abs(mean(values)) || 1;
  const noise = samplingNoise(rows, runs);
  const attempts = sum(rows, (row) => sum(inRuns(row, runs), ({ n }) => n)) / runs.length;
  // A rate moves by whole attempts, so one of them is never news. A cost moves by ratios.
  const shape =
    kind === 'cost'
      ? shapeOf(
          values.map((value) => Math.log(Math.max(value, typical / 100))),
          Math.max(noise / typical, 0.01),
          alpha,
        )
      : shapeOf(values, Math.max(noise, kind === 'rate' ? 1 / attempts : typical / 200), alpha);
  const runsAt = (places: number[]) => places.map((at) => runs[at] ?? 0);
  return { runs, slope: shape.slope, steps: runsAt(shape.steps), outliers: runsAt(shape.outliers) };
}

function changesIn(
  { rows, sign, ...named }: Followed,
  shape: ReturnType<typeof shapeIn>,
  { runs: all }: Timeline,
): Change[] {
  const usual = shape.runs.filter((run) => !shape.outliers.includes(run));
  const between = (earlier: number[], later: number[], run?: string): Change[] => {
    const shared = rows.filter((row) => inRuns(row, earlier).length > 0 && inRuns(row, later).length > 0);
    const [before, after] = [levelOver(shared, named.kind, earlier), levelOver(shared, named.kind, later)];
    const change = { ...named, run, before, after, isWorse: sign * (after - before) < 0 };
    return shared.length > 0 && sizeOf(change) >= SMALLEST ? [change] : [];
  };
  const stretches = [...groupBy(usual, (run) => shape.steps.filter((step) => step <= run).length).values()];
  // On a slope, only the runs beside a step show its size.
  const near = shape.slope === 0 ? usual.length : 3;
  const steps = stretches
    .slice(1)
    .flatMap((later, at) => between(stretches[at]?.slice(-near) ?? [], later.slice(0, near), all[later[0]]?.name));
  const [longest = []] = stretches.toSorted((a, b) => b.length - a.length);
  const ends = Math.max(1, Math.floor(longest.length / 4));
  return [...steps, ...(shape.slope === 0 ? [] : between(longest.slice(0, ends), longest.slice(-ends)))];
}

/** `outliers` are the places of lone runs that lie far from their neighbours, as in an outage that was recorded as failures. */
export function changesOf(
  timeline: Timeline,
  policy: Policy,
): Pick<History, 'changes' | 'slides' | 'lines' | 'dispersion'> & { outliers: number[] } {
  const { ofSuite, ofParts } = followedIn(timeline, policy);
  const examined = (some: Followed[], alpha: number) =>
    some.map((followed) => {
      const shape = shapeIn(followed, timeline, alpha / some.length);
      return { followed, shape, changes: changesIn(followed, shape, timeline) };
    });
  const [inSuite, inParts] = [examined(ofSuite, FALSE_CHANGE.suite), examined(ofParts, FALSE_CHANGE.parts)];
  const [main] = inSuite;
  const placeOf = ({ run }: Change) => timeline.runs.findIndex(({ name }) => name === run);
  const isTold = (part: Change) =>
    main?.changes.some(
      (whole) =>
        whole.isWorse === part.isWorse &&
        (whole.run === undefined || part.run === undefined || Math.abs(placeOf(whole) - placeOf(part)) <= 1) &&
        sizeOf(part) < STANDS_OUT * sizeOf(whole),
    );
  const all = [
    ...inSuite.flatMap(({ changes }) => changes),
    ...inParts.flatMap(({ changes }) => changes.filter((change) => !isTold(change))),
  ].sort((a, b) => sizeOf(b) - sizeOf(a));
  const steps = timeline.fullRuns.filter((run) =>
    all.some((change) => change.measure === main?.followed.measure && placeOf(change) === run),
  );
  return {
    changes: all.filter(({ run }) => run !== undefined),
    slides: all.filter(({ run }) => run === undefined),
    lines: [...ofSuite, ...ofParts].map((followed) => lineOf(followed, timeline)),
    dispersion: main ? dispersionOf(main.followed.rows, main.shape.runs, steps) : null,
    outliers: main?.shape.outliers ?? [],
  };
}
