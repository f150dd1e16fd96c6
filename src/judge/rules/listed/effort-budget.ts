import { compare } from '../../../compare/estimate.js';
import { effortValues } from '../../../compare/measures.js';
import { type RatioEstimate, roseBeyond, typicalRatio } from '../../../compare/methods/padded-t.js';
import type { ListedRule } from '../../../config/structures.js';
import { finding } from '../../../model/finding.js';
import { type Message, say, trusted } from '../../../model/message.js';
import { didYouMean } from '../../../model/names.js';
import { COMPARISONS, type Comparison } from '../../../model/report/report.js';
import { type Cell, METRICS, type Metric } from '../../../model/run.js';
import { apart, EFFORT_NAMES } from '../../../wording/figures.js';
import { OTHER_SIDE } from '../../../wording/subjects.js';
import { isChosen } from '../../case-choice.js';
import { roundedEffort } from '../../rounded.js';
import { type Breach, combined, type GatingCell, type Rule, type Ruling } from '../../rule.js';
import { effortChangeOf } from '../../scan/suite-report.js';
import { type Application, applications, type Concern, casesWithin, holdTo, inScope } from './scope.js';

function ratioOver(
  cells: GatingCell[],
  against: Comparison,
  rule: ListedRule,
  metric: Metric,
): RatioEstimate | undefined {
  const cases = cells.flatMap((cell) => cell[against]?.cases ?? []).filter(({ head }) => isChosen(rule, head));
  return compare(cases, effortValues(metric), typicalRatio);
}

function judgeCells(
  { value: rule, origin, cells }: Application,
  metric: Metric,
  said: Message,
): (cell: GatingCell) => Ruling {
  const { maxIncrease = 0 } = rule;
  // An eval of one attempt has no interval of its own, so a rise over all the cells together counts too.
  const together = new Map(COMPARISONS.map((against) => [against, ratioOver(cells, against, rule, metric)]));
  return (cell) =>
    combined(
      COMPARISONS.map((against): Ruling => {
        const [own, all] = [ratioOver([cell], against, rule, metric), together.get(against)];
        if (!own || !all?.interval) return {};
        const risen = roseBeyond(all, maxIncrease) && own.head > own.base * (1 + maxIncrease) ? all : own;
        if (!roseBeyond(risen, maxIncrease)) return { tested: [cell] };
        const [rise, allowed] = apart(risen.head / risen.base - 1, maxIncrease);
        const brief = say`${said} rose ${rise}%`;
        const breach: Breach = {
          cell,
          outcome: 'fail',
          reason: { kind: 'effort-budget', origin, against },
          brief,
          headline: say`${brief}, over its budget`,
          figures: { ...rule, ...roundedEffort(effortChangeOf(risen)) },
          explanation: say`Against ${OTHER_SIDE[against]}, ${brief} for each attempt, and a rule in ${origin} allows ${allowed}%. Bring it down, or raise \`maxIncrease\` if the change is worth it.`,
        };
        return { tested: [cell], breaches: [breach] };
      }),
    );
}

function rulingOn(application: Application, metric: Metric): Ruling {
  const { value: rule, origin } = application;
  const has = (cell: Cell, wanted: Metric) => casesWithin(rule, cell).some((tally) => tally[wanted].length > 0);
  const concern: Concern = {
    said: say`${trusted(EFFORT_NAMES[metric])}${inScope(rule)}`,
    isIn: (cell) => has(cell, metric),
    suggestion: (all) =>
      didYouMean(
        metric,
        METRICS.filter((other) => all.some((cell) => has(cell, other))),
      ),
  };
  const ruling = holdTo(application, concern, judgeCells(application, metric, concern.said));
  if (ruling.tested?.length || ruling.findings?.length) return ruling;
  const message = say`The budget for ${concern.said} in ${origin} was not applied: it takes a base run or a control, with two results in each.`;
  return {
    ...ruling,
    findings: [finding('doubt', 'budget-not-applied', message, { brief: say`a budget could not be applied` })],
  };
}

/** Holds the rise in cost, tokens, time or tool calls to a share. */
export const effortBudget: Rule = ({ cells }) =>
  combined(
    applications(cells, ({ effort }) => effort !== undefined).flatMap((application) =>
      application.value.effort ? [rulingOn(application, application.value.effort)] : [],
    ),
  );
