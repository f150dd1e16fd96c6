import { hasCounted, type MeasuredCell, type MeasuredEval } from '../../compare/measured-cell.js';
import { layersFor } from '../../config/policy.js';
import { cellsOf, talliesOf } from '../../model/cells.js';
import { groupBy } from '../../model/collections.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, type Message, say } from '../../model/message.js';
import { type Cell, runsOf } from '../../model/run.js';
import { counted, earnedNothing, onlyErrored, totalOf } from '../../model/tally.js';
import { quoting } from '../../report/text/subjects.js';
import type { Rule, RuleContext, Ruling } from '../rule.js';

const INCOMPLETE = say`the run is incomplete`;
const ALLOW_EMPTY = say`If that is expected, set \`allow-empty\`.`;

function whyEmpty({ evidence: { emptyFiles }, evals, policy }: RuleContext): Message | undefined {
  const cells = evals.flatMap((evaluation) => evaluation.cells);
  const total = totalOf(cells.map(({ counts }) => counts));
  const gating = cells.filter(({ heldTo }) => heldTo).map(({ counts }) => counts);
  if (onlyErrored(total)) {
    // The `outages` rule reports the errors of gating cells.
    return gating.some(({ error }) => error > 0)
      ? undefined
      : say`Every attempt that ran ended in an infrastructure error. Fix that and run the evals again.`;
  }
  if (policy.allowEmpty) return undefined;
  if (emptyFiles.length > 0)
    return say`There are no attempts in ${listOf(emptyFiles)}. Check that the evals ran. ${ALLOW_EMPTY}`;
  if (counted(total) === 0)
    return say`No attempt passed or failed: they were all skipped, or none ran. Check the eval run's filters and scorers. ${ALLOW_EMPTY}`;
  const allSkipped = gating.length > 0 && gating.every((counts) => counted(counts) + counts.error === 0);
  return allSkipped
    ? say`Every eval that could block was skipped. Check the eval run's filters. ${ALLOW_EMPTY}`
    : undefined;
}

function unmatchedEntries({ evals, policy }: RuleContext): Finding[] {
  const ids = evals.map(({ evaluation }) => evaluation.id);
  const applied = (some: MeasuredEval[]) => new Set(some.flatMap(({ evaluation }) => layersFor(policy, evaluation.id)));
  const [matched, ran] = [applied(evals), applied(evals.filter(hasCounted))];
  return policy.layers.flatMap((layer) => {
    const { match, required, origin } = layer;
    if (match === undefined) return [];
    if (required && !ran.has(layer)) {
      const message = say`No eval that matches ${match} ran, and ${origin} requires one. Run it, or correct the \`match\`.`;
      return [finding('problem', 'required-eval-missing', message, { brief: say`a required eval did not run` })];
    }
    if (matched.has(layer)) return [];
    const message = say`${match} in ${origin} matches no eval, so its rules were not applied. It is matched against ids such as ${listOf(ids, 2)}.`;
    return [finding('warning', 'entry-matches-nothing', message)];
  });
}

/** A run must be complete, and hold results. It needs no setting. */
export const somethingToJudge: Rule = (context) => {
  const empty = whyEmpty(context);
  const findings = [
    ...context.evidence.run.incomplete.map((why) => finding('problem', 'unfinished', why, { brief: INCOMPLETE })),
    ...(empty ? [finding('problem', 'no-results', empty, { brief: say`no attempt passed or failed` })] : []),
    ...unmatchedEntries(context),
  ];
  return { findings };
};

function isDecidedByGradedScore({ decidedBy, scores }: Cell): boolean {
  return Boolean(decidedBy && scores.get(decidedBy.score)?.graded);
}

function passNothing(cells: Cell[]): boolean {
  return !cells.some(isDecidedByGradedScore) && talliesOf(cells).every(earnedNothing);
}

/** Each provider has its own key, so one model can pass nothing while the others hide that. */
function modelsPassingNothing(cells: MeasuredCell[]): Finding[] {
  const dead = [...groupBy(cells, ({ cell }) => cell.harness)]
    .filter(([, own]) => own.some(({ heldTo, versus }) => heldTo && versus.base?.estimate))
    .filter(([, own]) => passNothing(own.flatMap(({ cell, base }) => (base ? [cell, base.cell] : [cell]))))
    .map(([harness]) => harness);
  if (dead.length === 0) return [];
  const brief = say`nothing passes with ${listOf(dead, 2)} on either side`;
  const message = say`No attempt with ${listOf(dead)} passed here or in the base run, so no drop could show there. A missing API key looks like this: check the job's secrets.`;
  return [finding('doubt', 'nothing-passes', message, { brief })];
}

/** For a run that every other rule lets through. If neither side passes anything, nothing could have got worse. */
export function somethingPasses({ evidence, cells }: RuleContext): Ruling {
  if (!cells.some(({ versus }) => versus.base?.estimate || versus.control?.estimate)) return {};
  const both = runsOf(evidence).flatMap(cellsOf);
  if (!passNothing(both)) return { findings: modelsPassingNothing(cells) };
  const first = quoting(say`First failure:`, both.find(({ failure }) => failure)?.failure);
  const message = say`No attempt passed on either side, so no drop could show.${first} A missing API key looks like this: check the job's secrets, and run both sides again. If every case really fails, add one that passes.`;
  const brief = say`nothing passes on either side`;
  return { findings: [finding('problem', 'nothing-passes', message, { brief, acceptable: true })] };
}
