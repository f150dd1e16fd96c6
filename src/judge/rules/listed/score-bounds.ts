import { scoreValues } from '../../../compare/estimate.js';
import type { ListedRule } from '../../../config/structures.js';
import { type Message, say, trusted } from '../../../model/message.js';
import { spelledIn } from '../../../model/names.js';
import { type CaseTally, type Cell, SLACK } from '../../../model/run.js';
import { scorePair } from '../../../report/text/figures.js';
import { mean } from '../../../stats/summary.js';
import { culpritsIn } from '../../culprits.js';
import { breach, combined, type GatingCell, type Rule, type Ruling } from '../../rule.js';
import { type Application, applications, type Concern, casesWithin, holdTo, inScope } from './scope.js';

function scoresIn(cell: Cell, rule: ListedRule): number[] {
  const measure = scoreValues(spelledIn(cell.scores.keys(), rule.score ?? '') ?? '');
  return casesWithin(rule, cell).flatMap((tally) => measure(tally) ?? []);
}

function judgeCell(cell: GatingCell, { value: rule, origin }: Application, said: Message): Ruling {
  const { min = -Infinity, max = Infinity } = rule;
  const average = mean(scoresIn(cell.cell, rule));
  if (average >= min - SLACK && average <= max + SLACK) return { tested: [cell] };
  const isLow = average < min;
  const score = spelledIn(cell.cell.scores.keys(), rule.score ?? '') ?? '';
  const isOutside = (tally: CaseTally) => {
    const own = mean(scoreValues(score)(tally) ?? []);
    return isLow ? own < min : own > max;
  };
  const [shown, bound] = scorePair(average, isLow ? min : max);
  const brief = say`${said} averages ${trusted(shown)}, ${trusted(isLow ? 'under' : 'over')} its limit of ${trusted(bound)}`;
  const message = say`By a rule in ${origin}, ${brief}.`;
  const next = say`Start with the cases that score worst.`;
  const cases = culpritsIn(cell, casesWithin(rule, cell.cell).filter(isOutside), { score });
  const figures = { ...rule, mean: average };
  const particulars = { origin, next, isTentative: true, brief, headline: brief, cases, figures };
  return { tested: [cell], findings: [breach(cell, 'score-bound', message, particulars)] };
}

/** Holds a score's mean to a floor or a ceiling. */
export const scoreBounds: Rule = ({ cells }) =>
  combined(
    applications(cells, ({ score }) => score !== undefined).map((application) => {
      const { value: rule } = application;
      const concern: Concern = {
        said: say`score ${rule.score ?? ''}${inScope(rule)}`,
        isIn: (cell) => scoresIn(cell, rule).length > 0,
        namesIn: ({ scores }) => [...scores.keys()],
      };
      return holdTo(application, concern, (cell) => judgeCell(cell, application, concern.said));
    }),
  );
