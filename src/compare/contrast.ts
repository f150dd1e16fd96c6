import { type Effect, FEWEST_ATTEMPTS, FEWEST_CASES, type Lift } from '../model/report.js';
import type { Sample } from '../model/run.js';
import { addSample, counted, sumOf } from '../model/tally.js';
import { ALPHA, normalQuantile, Z_95 } from '../stats/distributions.js';
import { type Interval, newcombe, newcombePaired, type PairTable, tInterval } from '../stats/intervals.js';
import { mcNemar, signedRank } from '../stats/rank-tests.js';
import { round3, type Spread, spread } from '../stats/summary.js';

/** Below this many attempts a side, a word is wrong somewhat more often than 1 time in 20. */
const SMALL_SAMPLE = 10;
const NEGLIGIBLE = 1e-12;

export type Side = ReadonlyMap<string, Sample>;

/** Two sides' attempts, reduced to what their design's interval needs. */
export type Contrast = { variant: Sample; control: Sample } & (
  | { method: 'newcombe-wilson' }
  | { method: 'newcombe-paired'; pairs: number; unpaired: number; table: PairTable }
  | { method: 't-cases'; pairs: number; unpaired: number; differences: number[]; spread: Spread }
);

export function unpairedContrast(variant: Sample, control: Sample): Contrast | undefined {
  return counted(variant) > 0 && counted(control) > 0 ? { method: 'newcombe-wilson', variant, control } : undefined;
}

function pairedContrast(variantSide: Side, controlSide: Side): Contrast | undefined {
  const [variant, control] = [sumOf([]), sumOf([])];
  const table = { both: 0, variantOnly: 0, controlOnly: 0, neither: 0 };
  const differences: number[] = [];
  let shared = 0;
  variantSide.forEach((ours, caseKey) => {
    const theirs = controlSide.get(caseKey);
    if (theirs) shared++;
    if (!theirs || counted(ours) === 0 || counted(theirs) === 0) return;
    addSample(variant, ours);
    addSample(control, theirs);
    // One division, so that equal fractions tie exactly in the rank test.
    differences.push((ours.score * counted(theirs) - theirs.score * counted(ours)) / (counted(ours) * counted(theirs)));
    if (ours.pass > 0) table[theirs.pass > 0 ? 'both' : 'variantOnly']++;
    else table[theirs.pass > 0 ? 'controlOnly' : 'neither']++;
  });
  const pairs = differences.length;
  if (pairs === 0) return undefined;
  const common = { variant, control, pairs, unpaired: variantSide.size + controlSide.size - shared - pairs };
  return counted(variant) === pairs && counted(control) === pairs
    ? { ...common, method: 'newcombe-paired', table }
    : { ...common, method: 't-cases', differences, spread: spread(differences) };
}

/** Undefined where the sides have nothing counted to compare. */
export function contrastOf(variant: Side, control: Side, byCase: boolean): Contrast | undefined {
  return byCase ? pairedContrast(variant, control) : unpairedContrast(sumOf(variant.values()), sumOf(control.values()));
}

export function pointsOf(contrast: Contrast): number {
  const { variant, control } = contrast;
  if (contrast.method === 't-cases') return contrast.spread.mean;
  if (contrast.method === 'newcombe-paired') return (variant.pass - control.pass) / contrast.pairs;
  return variant.score / counted(variant) - control.score / counted(control);
}

function exactInterval(contrast: Contrast, alpha: number): Interval {
  if (contrast.method === 't-cases') return tInterval(contrast.spread, alpha);
  const z = alpha === ALPHA ? Z_95 : normalQuantile(1 - alpha / 2);
  if (contrast.method === 'newcombe-paired') return newcombePaired(contrast.table, z);
  const { variant, control } = contrast;
  return newcombe(variant.score, counted(variant), control.score, counted(control), z);
}

/** Gates and words read rounded bounds, so that they agree with what is printed. */
export function intervalOf(contrast: Contrast, alpha = ALPHA): Interval {
  const { lo, hi } = exactInterval(contrast, alpha);
  return { lo: round3(lo), hi: round3(hi) };
}

export function fewestCounted({ variant, control }: Contrast): number {
  return Math.min(counted(variant), counted(control));
}

export function isUnderFloor(contrast: Contrast): boolean {
  if (contrast.method === 'newcombe-wilson') return fewestCounted(contrast) < FEWEST_ATTEMPTS;
  if (contrast.method === 't-cases') return contrast.pairs < FEWEST_CASES;
  return contrast.table.variantOnly + contrast.table.controlOnly < FEWEST_CASES;
}

function effectOf(contrast: Contrast, { lo, hi }: Interval): Effect | null {
  if (isUnderFloor(contrast)) return "can't tell yet";
  if (Math.abs(pointsOf(contrast)) < NEGLIGIBLE) return null;
  if (lo > 0) return 'helped';
  return hi < 0 ? 'made it worse' : "can't tell yet";
}

function pairingOf(contrast: Contrast): Partial<Lift> {
  if (contrast.method === 'newcombe-wilson') return {};
  const { pairs, unpaired } = contrast;
  if (contrast.method === 't-cases') {
    const { p } = signedRank(contrast.differences);
    return { pairs, unpaired, p: p === null ? null : round3(p) };
  }
  const { variantOnly, controlOnly } = contrast.table;
  return { pairs, unpaired, discordant: { variantOnly, controlOnly }, p: round3(mcNemar(variantOnly, controlOnly)) };
}

export function liftOf(contrast: Contrast, vs: string): Lift {
  const { variant, control, method } = contrast;
  const interval = intervalOf(contrast);
  const effect = effectOf(contrast, interval);
  const caveats: Lift['caveats'] = [];
  if (isUnderFloor(contrast)) caveats.push('under-floor');
  if ((effect === 'helped' || effect === 'made it worse') && fewestCounted(contrast) < SMALL_SAMPLE)
    caveats.push('small-sample');
  if (contrast.method === 't-cases' && contrast.spread.deviation < NEGLIGIBLE) caveats.push('zero-width');
  return {
    vs,
    points: round3(pointsOf(contrast)),
    lo: interval.lo,
    hi: interval.hi,
    method,
    effect,
    variant: { pass: variant.pass, counted: counted(variant) },
    control: { pass: control.pass, counted: counted(control) },
    ...pairingOf(contrast),
    caveats,
  };
}
