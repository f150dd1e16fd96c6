import { compare, effortValues } from '../../../compare/estimate.js';
import { isOverBudget, type RatioEstimate, roseBeyond, typicalRatio } from '../../../compare/methods/padded-t.js';
import { isChosen } from '../../../config/case-choice.js';
import type { ListedRule } from '../../../config/structures.js';
import { type Finding, finding } from '../../../model/finding.js';
import { type Message, say, trusted } from '../../../model/message.js';
import { AGAINST, type Against, type Cell, METRICS, type Metric } from '../../../model/run.js';
import { apart, EFFORT_NAMES } from '../../../report/text/figures.js';
import { OTHER_SIDE } from '../../../report/text/subjects.js';
import { effortChangeOf } from '../../../scan/suite-report.js';
import { ALPHA } from '../../../stats/distributions.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../../rule.js';
import { type Application, applications, type Concern, casesWithin, holdTo, inScope } from './scope.js';

function ratioOver(cells: GatingCell[], against: Against, rule: ListedRule, metric: Metric): RatioEstimate | undefined {
  const cases = cells.flatMap((cell) => cell.versus[against]?.cases ?? []).filter(({ head }) => isChosen(rule, head));
  return compare(cases, effortValues(metric), typicalRatio);
}

/** One comparison's tests under a budget. They share one 5%, or many unchanged cells would often be red. */
function testsOf({ value: rule, cells }: Application, metric: Metric) {
  const compared = AGAINST.flatMap((against) => {
    const whole = ratioOver(cells, against, rule, metric);
    return whole?.interval ? [{ against, whole, count: cells.filter((cell) => cell.versus[against]).length }] : [];
  });
  return compared.map(({ against, whole, count }) => {
    const wholeLimit = count === 1 ? ALPHA / 2 : ALPHA / 2 / compared.length;
    return { against, whole, wholeLimit, cellLimit: wholeLimit / count };
  });
}

/** An entry of `rules` that limits one kind of effort. */
interface Budget extends Application {
  metric: Metric;
  maxIncrease: number;
  said: Message;
  tests: ReturnType<typeof testsOf>;
}

/** What a breach and a doubt both say of a rise. */
function riseOf(risen: RatioEstimate, against: Against, { value: rule, origin, metric, maxIncrease, said }: Budget) {
  const [rise, allowed] = apart(risen.head / risen.base - 1, maxIncrease);
  const brief = risen.base > 0 ? say`${said} rose ${rise}%` : say`${said} rose from nothing`;
  return {
    message: say`Against ${OTHER_SIDE[against]}, ${brief} for each attempt, and a rule in ${origin} allows ${allowed}%.`,
    brief,
    headline: say`${brief}, over its budget`,
    efforts: [metric],
    figures: { ...rule, ...effortChangeOf(risen) },
  };
}

function judgeCell(cell: GatingCell, budget: Budget): Ruling {
  const { value: rule, origin, metric, maxIncrease, tests } = budget;
  return combined(
    tests.map(({ against, whole, wholeLimit, cellLimit }): Ruling => {
      const own = ratioOver([cell], against, rule, metric);
      if (!own) return {};
      // An eval of one attempt has no interval of its own, so a rise over all the cells together counts too.
      const isPartOfWhole = roseBeyond(whole, maxIncrease, wholeLimit) && isOverBudget(own, maxIncrease);
      if (!isPartOfWhole && !roseBeyond(own, maxIncrease, cellLimit)) return { tested: [cell] };
      const { message, ...rise } = riseOf(isPartOfWhole ? whole : own, against, budget);
      const next = say`Bring it down, or raise \`maxIncrease\` if the change is worth it.`;
      const found = breach(cell, 'effort-budget', message, { ...rise, origin, against, next, isTentative: true });
      return { tested: [cell], findings: [found] };
    }),
  );
}

/** A few attempts can take the bill over its budget, and leave the typical one as it was. */
function unconfirmedRises(budget: Budget): Finding[] {
  return budget.tests
    .filter(({ whole }) => isOverBudget(whole, budget.maxIncrease))
    .map(({ against, whole }) => {
      const { message: rise, headline, ...particulars } = riseOf(whole, against, budget);
      const message = say`${rise} The typical attempt does not confirm that, so it does not block. Look for a few attempts that took far more.`;
      return finding('doubt', 'over-budget', message, { ...particulars, brief: headline });
    });
}

function rulingOn(application: Application, metric: Metric): Ruling {
  const { value: rule, origin } = application;
  const has = (cell: Cell, wanted: Metric) => casesWithin(rule, cell).some((tally) => tally[wanted].length > 0);
  const said = say`${trusted(EFFORT_NAMES[metric])}${inScope(rule)}`;
  const concern: Concern = {
    said,
    isIn: (cell) => has(cell, metric),
    namesIn: (cell) => METRICS.filter((other) => has(cell, other)),
  };
  const tests = testsOf(application, metric);
  const budget = { ...application, metric, maxIncrease: rule.maxIncrease ?? 0, said, tests };
  const ruling = holdTo(application, concern, (cell) => judgeCell(cell, budget));
  if (ruling.findings?.length) return ruling;
  if (ruling.tested?.length) return { ...ruling, findings: unconfirmedRises(budget) };
  const message = say`The budget for ${said} in ${origin} was not applied: it takes a base run or a control, with two results in each.`;
  return { findings: [finding('doubt', 'budget-not-applied', message, { brief: say`a budget could not be applied` })] };
}

/** Holds the rise in cost, tokens, time or tool calls to a share. */
export const effortBudget: Rule = ({ cells }) =>
  combined(
    applications(cells, ({ effort }) => effort !== undefined).flatMap((application) =>
      application.value.effort ? [rulingOn(application, application.value.effort)] : [],
    ),
  );
