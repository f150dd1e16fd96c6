import { isLost } from '../../baseline/account.js';
import { relativeRuleOrigin } from '../../compare/cell-rules.js';
import { hasCounted, type MeasuredEval } from '../../compare/measured-cell.js';
import { layersFor, settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, type Message, say } from '../../model/message.js';
import { fold } from '../../model/names.js';
import { type BaseRun, type MissingBase, UNNAMED } from '../../model/run.js';
import { cellsOfBase, entriesOf } from '../coverage.js';
import { breach, type GatingCell, type Rule, type RuleContext } from '../rule.js';
import { controlOnlyErrored } from './outages.js';

const RELATIVE_RULES = say`\`fail-on-regression\`, \`min-lift\` and \`fail-on-worse\``;

function hasVariant({ cells }: MeasuredEval): boolean {
  return cells.some(({ cell }) => cell.role === 'variant');
}

function missingBase(base: MissingBase, isNeeded: boolean, context: RuleContext): Finding {
  const { missing, excusable, expired, unmade, waived } = base;
  const lack = expired ? say`the base run has expired` : say`there is no base run to compare with`;
  const brief = unmade ? say`${lack}, and the recheck could not make one` : lack;
  if (!isNeeded || waived || (excusable && context.policy.allowMissingBase))
    return finding('doubt', 'no-base', say`${missing} Nothing was compared with a base run.`, { brief });
  // The recheck's command needs fixing. Suggesting `allow-missing-base` would turn the gate off for good.
  if (unmade) return finding('problem', 'no-base', missing, { brief });
  const hint = excusable ? say` Until one exists, set \`allow-missing-base\`.` : say``;
  return finding('problem', 'no-base', say`${missing} ${RELATIVE_RULES} need a base run.${hint}`, { brief });
}

/** There is a base run, but no cell under a relative rule could be paired with it. */
function nothingPaired({ cells, policy, coverages }: RuleContext): Finding[] {
  const ruled = cells.filter(({ layers }) => relativeRuleOrigin(layers));
  if (ruled.length === 0 || policy.allowMissingBase) return [];
  if (ruled.some((cell) => cell.versus.control?.estimate || cell.versus.base?.estimate || controlOnlyErrored(cell)))
    return [];
  const isOnlyEdited = ruled.some(({ base }) => base?.edited.size) && !entriesOf(cellsOfBase(coverages)).some(isLost);
  if (isOnlyEdited) return [];
  const message = say`Nothing in this run could be paired with the base run, so no drop could show. Give the evals and cases the names or ids that they have there. If all of them are new, set \`allow-missing-base\` for this change.`;
  const brief = say`nothing could be compared with the base`;
  return [finding('problem', 'nothing-compared', message, { brief, acceptable: true })];
}

/** A variant that a rule from `origin` cannot judge. */
export function noControl(cell: GatingCell, origin: Message, why: Message): Finding {
  const next = say`Run the control arm too.`;
  return breach(cell, 'no-lift', why, { blocks: 'error', origin, next, brief: say`no control` });
}

function variantWithoutControl(cell: GatingCell): Finding[] {
  const settings = [settingIn(cell.layers, 'failOnRegression'), settingIn(cell.layers, 'failOnWorse')];
  const origin = settings.find((setting) => setting?.value)?.origin;
  const hasOtherSide = cell.versus.control?.estimate || cell.versus.base?.estimate || cell.base?.edited.size;
  if (!origin || cell.cell.role !== 'variant' || hasOtherSide || controlOnlyErrored(cell)) return [];
  // The `minLift` rule gives the same error.
  if (settingIn(cell.heldTo.layers, 'minLift')) return [];
  const message = say`A rule in ${origin} needs a comparison, and neither a control nor a base run has the same cases on this model.`;
  return [noControl(cell, origin, message)];
}

function unfinishedBase({ run }: BaseRun): Finding[] {
  const [why] = run.incomplete;
  if (!why) return [];
  return [finding('warning', 'base-unfinished', say`The base run is incomplete, so less could be compared. ${why}`)];
}

/** What tools call the arm that is set against `without` or `without_skill`. */
const VARIANT_NAMES = ['with', 'with_skill'];

/** An arm that ran alone has no role, but its name can show that it is a variant. A record says so itself. */
function loneArmsUnderMinLift({ evals, cells }: RuleContext): Finding[] {
  const variants = evals.flatMap((evaluation) => evaluation.cells).filter(({ cell }) => cell.role === 'variant');
  const names = new Set([...VARIANT_NAMES, ...variants.map(({ cell }) => fold(cell.arm))]);
  return cells.flatMap((measured) => {
    const { role, recorded, arm } = measured.cell;
    const origin = settingIn(measured.heldTo.layers, 'minLift')?.origin;
    if (!origin || role !== 'plain' || recorded || arm === UNNAMED || !names.has(fold(arm))) return [];
    return [noControl(measured, origin, say`\`minLift\` (from ${origin}) needs a lift, and the control did not run.`)];
  });
}

/** No base was asked for, so each eval under a relative rule needs a control arm. */
function evalsWithoutControl(ruled: MeasuredEval[], origin: Message, context: RuleContext): Finding[] {
  if (!context.evals.some(hasVariant)) {
    const message = say`A rule that compares two sides is set in ${origin}, but there is nothing to compare with. Name a control arm with \`control\`, or a base run with \`base\` or \`base-artifact\`.`;
    return [finding('problem', 'nothing-to-compare', message, { brief: say`there is nothing to compare with` })];
  }
  const errors = loneArmsUnderMinLift(context);
  const plain = ruled
    .filter((evaluation) => !hasVariant(evaluation))
    .map(({ evaluation }) => evaluation.id)
    .filter((id) => errors.every(({ subject }) => subject?.eval !== id));
  const message = say`${RELATIVE_RULES} were not applied to ${listOf(plain)}, which ran with no control. Add a control arm, or a base run.`;
  return plain.length > 0 ? [...errors, finding('warning', 'evals-without-control', message)] : errors;
}

/** A rule that needs a comparison must not pass for the lack of one. */
export const somethingToCompare: Rule = (context) => {
  const { evidence, evals, cells, policy } = context;
  const { base } = evidence;
  const originIn = ({ evaluation }: MeasuredEval) => relativeRuleOrigin(layersFor(policy, evaluation.id));
  const ruled = evals.filter((evaluation) => hasCounted(evaluation) && originIn(evaluation));
  const origin = ruled[0] && originIn(ruled[0]);
  if (base && 'missing' in base) return { findings: [missingBase(base, origin !== undefined, context)] };
  const ofCells = cells.flatMap(variantWithoutControl);
  if (!base) return { findings: origin ? [...ofCells, ...evalsWithoutControl(ruled, origin, context)] : ofCells };
  return { findings: [...ofCells, ...nothingPaired(context), ...unfinishedBase(base), ...(base.remarks ?? [])] };
};
