import { layersFor, type Policy } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { listOf, say } from '../../model/message.js';
import type { MissingBase } from '../../model/run.js';
import { hasCounted, type MeasuredEval } from '../measure.js';
import type { Hearing, Rule } from '../rule.js';
import { relativeRuleOrigin } from '../terms.js';

const RELATIVE_RULES = say`\`fail-on-regression\`, \`min-lift\` and \`fail-on-worse\``;

function hasVariant({ cells }: MeasuredEval): boolean {
  return cells.some(({ cell }) => cell.role === 'variant');
}

function missingBase({ missing, excusable }: MissingBase, needed: boolean, policy: Policy): Finding {
  if (!needed || (excusable && policy.allowMissingBase))
    return finding('warning', 'no-base', say`${missing} Nothing was compared with a base run.`);
  const excuse = excusable ? say` Until one exists, set \`allow-missing-base\`.` : say``;
  return finding('problem', 'no-base', say`${missing} ${RELATIVE_RULES} need a base run.${excuse}`);
}

function findingsOf({ evidence: { base }, evals, policy }: Hearing): Finding[] {
  const originIn = ({ evaluation }: MeasuredEval) => relativeRuleOrigin(layersFor(policy, evaluation.id));
  const ruled = evals.filter((evaluation) => hasCounted(evaluation) && originIn(evaluation));
  const origin = ruled[0] && originIn(ruled[0]);
  if (base && 'missing' in base) return [missingBase(base, origin !== undefined, policy)];
  if (base) {
    return base.run.incomplete
      .slice(0, 1)
      .map((why) =>
        finding('warning', 'base-unfinished', say`The base run is incomplete, so less could be compared. ${why}`),
      );
  }
  if (!origin) return [];
  if (!evals.some(hasVariant)) {
    const message = say`A rule that compares two sides is set in ${origin}, but there is nothing to compare with. Name a control arm with \`control\`, or a base run with \`base\` or \`base-artifact\`.`;
    return [finding('problem', 'nothing-to-compare', message)];
  }
  const plain = ruled.filter((evaluation) => !hasVariant(evaluation)).map(({ evaluation }) => evaluation.id);
  const message = say`${RELATIVE_RULES} were not applied to ${listOf(plain)}, which ran with no control. Add a control arm, or a base run.`;
  return plain.length > 0 ? [finding('warning', 'evals-without-control', message)] : [];
}

/** A rule that needs a comparison must not pass for the lack of one. */
export const somethingToCompare: Rule = (hearing) => ({ findings: findingsOf(hearing) });
