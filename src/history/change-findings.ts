// Findings about a history as a whole, for a run's report and for a trend.

import { type Finding, finding } from '../model/finding.js';
import { type Message, say, trusted } from '../model/message.js';
import { measure as amountOf, fixed, percentPair, scorePair } from '../report/text/figures.js';
import type { Change, History } from '../report/types/history.js';
import { sizeOf } from './changes.js';

/** Above this, runs shift together too much for the gate's 5% bound on false alarms to hold. */
const TOO_DISPERSED = 2;

function briefOf({ scope, name, kind, measure, run, before, after, besideSteps }: Change): Message {
  const what = kind === 'score' ? say`${measure}` : say`the ${trusted(measure)}`;
  const where = { suite: say``, slice: say` in ${name}`, harness: say` of ${name}` }[scope];
  const [from, to] =
    kind === 'cost'
      ? [amountOf('cost', before), amountOf('cost', after)]
      : (kind === 'rate' ? percentPair : scorePair)(before, after);
  const figures = trusted(`from ${from} to ${to}`);
  if (run === undefined)
    return say`${what}${where} has ${after < before ? say`slid` : say`climbed`} ${figures}${besideSteps ? say` (not counting steps)` : say``}`;
  return say`${what}${where} ${after < before ? say`fell` : say`rose`} ${figures} at ${run}`;
}

/** The largest first. A change for the worse counts double. */
export function changeFindings({ changes, slides, runs }: History, most: number): Finding[] {
  const weight = (change: Change) => sizeOf(change) * (change.isWorse ? 2 : 1);
  return [...changes, ...slides]
    .sort((a, b) => weight(b) - weight(a))
    .slice(0, most)
    .map((change) => {
      const brief = briefOf(change);
      const isStep = change.run !== undefined;
      const next = isStep
        ? say` Look at what changed just before that run.`
        : say` No one change need be to blame: look at which cases fell, and when.`;
      const message = say`Over ${runs.length} runs, ${brief}, by more than noise explains.${change.isWorse ? next : say``}`;
      return change.isWorse
        ? finding('caution', 'drift', message, { brief })
        : finding('advice', 'drift', message, { brief, section: 'history' });
    });
}

export function dispersionFindings({ dispersion }: History): Finding[] {
  if (dispersion === null || dispersion <= TOO_DISPERSED) return [];
  const message = say`Neighbouring runs of this suite vary ${trusted(fixed(dispersion, 1))} times as much as independent attempts would, so the 5% bound on false alarms does not hold for it. \`recheck\` runs both sides together, and tells a bad hour from a regression.`;
  return [finding('caution', 'dispersion', message, { figures: { dispersion: Number(dispersion.toFixed(1)) } })];
}
