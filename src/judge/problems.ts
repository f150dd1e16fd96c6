import { layersFor, type Policy } from '../config/policy.js';
import { listOf, type Message, say } from '../model/message.js';
import { matches } from '../model/names.js';
import type { EvalReport } from '../model/report.js';
import type { Evidence } from '../model/run.js';
import { counted, totalOf } from '../model/tally.js';
import { liftRuleOrigin } from './terms.js';

export interface Findings {
  problems: Message[];
  warnings: Message[];
}

const ALLOW_EMPTY = say`If that is expected, set \`allow-empty\`.`;

function emptiness({ emptyFiles }: Evidence, evals: EvalReport[], { allowEmpty }: Policy): Message[] {
  const cells = evals.flatMap((evaluation) => evaluation.cells);
  const total = totalOf(cells);
  const gating = cells.filter((cell) => cell.gating);
  if (counted(total) === 0 && total.error > 0) {
    // Gating cells explain their own errors.
    return gating.some(({ error }) => error > 0)
      ? []
      : [say`Every attempt that ran ended in an infrastructure error. Fix that and run the evals again.`];
  }
  if (allowEmpty) return [];
  if (emptyFiles.length > 0)
    return [say`There are no attempts in ${listOf(emptyFiles)}. Check that the evals ran. ${ALLOW_EMPTY}`];
  if (counted(total) === 0)
    return [
      say`No attempt passed or failed: they were all skipped, or none ran. Check the eval run's filters and scorers. ${ALLOW_EMPTY}`,
    ];
  const allSkipped = gating.length > 0 && gating.every(({ outcome }) => outcome === 'skipped');
  return allSkipped ? [say`Every gating cell was skipped. Check the eval run's filters. ${ALLOW_EMPTY}`] : [];
}

function unmatchedEntries(evals: EvalReport[], policy: Policy, findings: Findings): void {
  for (const { match, required, origin } of policy.layers) {
    if (match === undefined) continue;
    const matching = evals.filter(({ id }) => matches(match, id));
    if (required && counted(totalOf(matching.flatMap(({ cells }) => cells))) === 0) {
      findings.problems.push(
        say`No eval that matches ${match} ran, and ${origin} requires one. Run it, or correct the \`match\`.`,
      );
    } else if (matching.length === 0) {
      findings.warnings.push(
        say`${match} in ${origin} matches no eval, so its rules were not applied. It is matched against ids such as ${listOf(
          evals.map(({ id }) => id),
          2,
        )}.`,
      );
    }
  }
}

/** `minLift` and `failOnWorse` need something to compare with, and must not pass for the lack of it. */
function missingComparison({ base }: Evidence, evals: EvalReport[], policy: Policy, findings: Findings): void {
  const ruled = evals.flatMap(({ id, cells }) => {
    const origin = liftRuleOrigin(layersFor(policy, id));
    return origin && counted(totalOf(cells)) > 0 ? [{ id, cells, origin }] : [];
  });
  const origin = ruled[0]?.origin;
  if (base && 'missing' in base) {
    if (!origin || (base.excusable && policy.allowMissingBase)) {
      findings.warnings.push(say`${base.missing} Nothing was compared with a base run.`);
    } else {
      const excuse = base.excusable ? say` Until one exists, set \`allow-missing-base\`.` : say``;
      findings.problems.push(say`${base.missing} \`minLift\` and \`failOnWorse\` need a base run.${excuse}`);
    }
  }
  if (base || !origin) return;

  const hasVariant = ({ cells }: Pick<EvalReport, 'cells'>) => cells.some(({ role }) => role === 'variant');
  if (!evals.some(hasVariant)) {
    findings.problems.push(
      say`\`minLift\` or \`failOnWorse\` is set in ${origin}, but there is nothing to compare with. Name a control arm with \`control\`, or a base run with \`base\` or \`base-artifact\`.`,
    );
    return;
  }
  const plain = ruled.filter((evaluation) => !hasVariant(evaluation)).map(({ id }) => id);
  if (plain.length > 0) {
    findings.warnings.push(
      say`\`minLift\` and \`failOnWorse\` were not applied to ${listOf(plain)}, which ran with no control. Add a control arm, or a base run.`,
    );
  }
}

/** What is wrong with the run as a whole, whatever its cells say. */
export function findingsOf(evidence: Evidence, evals: EvalReport[], policy: Policy): Findings {
  const { run, base } = evidence;
  const findings = {
    problems: [...run.incomplete, ...emptiness(evidence, evals, policy)],
    warnings: [...evidence.warnings],
  };
  unmatchedEntries(evals, policy, findings);
  missingComparison(evidence, evals, policy, findings);
  const [baseProblem] = base && 'run' in base ? base.run.incomplete : [];
  if (baseProblem) findings.warnings.push(say`The base run is incomplete, so less could be compared. ${baseProblem}`);
  return findings;
}
