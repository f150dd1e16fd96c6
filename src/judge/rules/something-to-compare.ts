import { relativeRuleOrigin } from '../../compare/cell-rules.js';
import { hasCounted, type MeasuredEval } from '../../compare/measured-cell.js';
import { layersFor, settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, say } from '../../model/message.js';
import type { MissingBase } from '../../model/run.js';
import { isHeldToRegressions } from '../../scan/drop.js';
import { cellsOfBase, shareCompared } from '../coverage.js';
import type { Breach, GatingCell, Rule, RuleContext } from '../rule.js';
import { lostItsControl } from './outages.js';

const RELATIVE_RULES = say`\`fail-on-regression\`, \`min-lift\` and \`fail-on-worse\``;

function hasVariant({ cells }: MeasuredEval): boolean {
  return cells.some(({ cell }) => cell.role === 'variant');
}

/** A base that expired was once there, so a gate that went on passing without it would have lapsed unseen. */
function isExcused({ excusable, expired, vanished, waived }: MissingBase, { policy, cells }: RuleContext): boolean {
  if (waived) return true;
  return excusable && policy.allowMissingBase && !((expired || vanished) && cells.some(isHeldToRegressions));
}

function missingBase(base: MissingBase, needed: boolean, context: RuleContext): Finding {
  const { missing, excusable, expired, unmade } = base;
  const lack = expired ? say`the base run has expired` : say`there is no base run to compare with`;
  const brief = unmade ? say`${lack}, and the recheck could not make one` : lack;
  if (!needed || isExcused(base, context))
    return finding('doubt', 'no-base', say`${missing} Nothing was compared with a base run.`, { brief });
  // The fix is to mend the command. To excuse it would turn the gate off for good.
  if (unmade) return finding('problem', 'no-base', missing, { brief });
  const mayExcuse = isExcused(base, { ...context, policy: { ...context.policy, allowMissingBase: true } });
  const excuse = excusable && mayExcuse ? say` Until one exists, set \`allow-missing-base\`.` : say``;
  return finding('problem', 'no-base', say`${missing} ${RELATIVE_RULES} need a base run.${excuse}`, { brief });
}

/** Where the base was there, and yet no rule that compares had anything in common with it. */
function nothingInCommon({ cells, policy, coverages }: RuleContext): Finding[] {
  const ruled = cells.filter(({ layers }) => relativeRuleOrigin(layers));
  if (ruled.length === 0 || policy.allowMissingBase) return [];
  if (ruled.some((cell) => cell.lift?.estimate || cell.sinceBase?.estimate || lostItsControl(cell))) return [];
  if (ruled.some(({ base }) => base?.edited.size) && shareCompared(cellsOfBase(coverages)) === 1) return [];
  const message = say`Nothing in this run could be paired with the base run, so no drop could show. Give the evals and cases the names or ids that they have there. If all of them are new, set \`allow-missing-base\` for this change.`;
  return [finding('problem', 'nothing-compared', message, { brief: say`nothing could be compared with the base` })];
}

function uncontrolled(cell: GatingCell, context: RuleContext): Breach[] {
  const { base } = context.evidence;
  const setting = [settingIn(cell.layers, 'failOnRegression'), settingIn(cell.layers, 'failOnWorse')].find(
    (found) => found?.value,
  );
  // `min-lift` says the same itself, and a missing base has a finding of its own.
  const isToldElsewhere =
    settingIn(cell.terms.layers, 'minLift') || lostItsControl(cell) || (base && 'missing' in base);
  const hasOtherSide = cell.lift?.estimate || cell.sinceBase?.estimate || cell.base?.edited.size;
  if (!setting || cell.cell.role !== 'variant' || hasOtherSide || isToldElsewhere) return [];
  const explanation = say`A rule in ${setting.origin} needs a comparison, and neither a control nor a base run has the same cases on this model. Run the control arm too.`;
  return [
    {
      cell,
      outcome: 'error',
      reason: { kind: 'no-lift', origin: setting.origin },
      brief: say`no control`,
      explanation,
    },
  ];
}

function findingsOf(context: RuleContext): Finding[] {
  const {
    evidence: { base },
    evals,
    policy,
  } = context;
  const originIn = ({ evaluation }: MeasuredEval) => relativeRuleOrigin(layersFor(policy, evaluation.id));
  const ruled = evals.filter((evaluation) => hasCounted(evaluation) && originIn(evaluation));
  const origin = ruled[0] && originIn(ruled[0]);
  if (base && 'missing' in base) return [missingBase(base, origin !== undefined, context)];
  if (base) {
    const unfinished = base.run.incomplete
      .slice(0, 1)
      .map((why) => say`The base run is incomplete, so less could be compared. ${why}`);
    return [
      ...nothingInCommon(context),
      ...unfinished.map((message) => finding('warning', 'base-unfinished', message)),
      ...(base.remarks ?? []),
    ];
  }
  if (!origin) return [];
  if (!evals.some(hasVariant)) {
    const message = say`A rule that compares two sides is set in ${origin}, but there is nothing to compare with. Name a control arm with \`control\`, or a base run with \`base\` or \`base-artifact\`.`;
    return [finding('problem', 'nothing-to-compare', message, { brief: say`there is nothing to compare with` })];
  }
  const plain = ruled.filter((evaluation) => !hasVariant(evaluation)).map(({ evaluation }) => evaluation.id);
  const message = say`${RELATIVE_RULES} were not applied to ${listOf(plain)}, which ran with no control. Add a control arm, or a base run.`;
  return plain.length > 0 ? [finding('warning', 'evals-without-control', message)] : [];
}

/** A rule that needs a comparison must not pass for the lack of one. */
export const somethingToCompare: Rule = (context) => ({
  findings: findingsOf(context),
  breaches: context.cells.flatMap((cell) => uncontrolled(cell, context)),
});
