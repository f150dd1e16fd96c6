// An agent that dies before it begins, as on a 401, fails every check. In a control that would pass for a lift.

import { controlFinder, talliesOf } from '../../model/cells.js';
import { mapValues } from '../../model/collections.js';
import { say } from '../../model/message.js';
import { type CaseTally, type Cell, type Eval, METRICS, type Run } from '../../model/run.js';
import { counted, ran, totalOf } from '../../model/tally.js';
import { withCells } from './roles.js';

/** The widest gap between two arms' shares of such attempts that is put down to one outage. */
const SHARED_OUTAGE = 0.1;

function unstartedShare(cell: Cell): number {
  const unstarted = totalOf(talliesOf([cell]).flatMap((tally) => tally.unstarted ?? []));
  return unstarted.fail / Math.max(1, ran(totalOf(cell.cases.values())));
}

/** A variant's stay fails. So where both arms have about as many, to excuse the control's would invent a drop. */
function favoursVariant(control: Cell, variant: Cell): boolean {
  const ofVariant = unstartedShare(variant);
  return unstartedShare(control) > ofVariant + Math.min(ofVariant, SHARED_OUTAGE);
}

function withoutValues(values: number[], unwanted: number[] = []): number[] {
  return unwanted.reduce((rest, value) => rest.toSpliced(rest.indexOf(value), 1), values);
}

function withUnstartedAsErrors({ unstarted, ...tally }: CaseTally): CaseTally {
  if (!unstarted) return tally;
  const checks = [...(tally.checks ?? [])].map(([label, check]) => {
    const { pass = 0, fail = 0, score = 0 } = unstarted.checks?.get(label) ?? {};
    return [label, { ...check, pass: check.pass - pass, fail: check.fail - fail, score: check.score - score }] as const;
  });
  const scores = [...(tally.scores ?? [])].map(
    ([name, score]) =>
      [name, { ...score, values: withoutValues(score.values, unstarted.scores?.get(name)?.values) }] as const,
  );
  for (const metric of METRICS) tally[metric] = withoutValues(tally[metric], unstarted[metric]);
  return {
    ...tally,
    fail: tally.fail - unstarted.fail,
    error: tally.error + unstarted.fail,
    score: Math.max(0, tally.score - unstarted.score),
    checks: new Map(checks.filter(([, check]) => counted(check) > 0)),
    scores: new Map(scores.filter(([, { values }]) => values.length > 0)),
    errorReason: tally.errorReason ?? unstarted.errorReason,
    attempts: tally.attempts?.map(withUnstartedAsErrors),
  };
}

function unstartedControls(evaluation: Eval): Cell[] {
  const controlOf = controlFinder(evaluation);
  return [...evaluation.cells.values()].flatMap((cell) => {
    const control = controlOf(cell);
    return control && favoursVariant(control, cell) ? [control] : [];
  });
}

/** The same run, in which a control's attempts that never got as far as the task are errors. Its cells must have their roles. */
export function withUnstartedControlsErrored(run: Run): Run {
  const controls = new Set([...run.evals.values()].flatMap(unstartedControls));
  const unstarted = talliesOf([...controls]).flatMap((tally) => tally.unstarted ?? []);
  const reason = unstarted[0]?.errorReason;
  if (reason === undefined) return run;
  const errored = (cell: Cell): Cell => ({ ...cell, cases: mapValues(cell.cases, withUnstartedAsErrors) });
  const evals = mapValues(run.evals, (each) => withCells(each, (cell) => (controls.has(cell) ? errored(cell) : cell)));
  const caution = say`The control never got as far as the task in ${totalOf(unstarted).fail} of its attempts, so those count as errors and not as fails. First error: ${reason}.`;
  return { ...run, evals, cautions: [...run.cautions, caution] };
}
