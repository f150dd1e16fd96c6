import { countOf, type Message, say, trusted } from '../../model/message.js';
import type { CaseTally } from '../../model/run.js';
import type { Lift } from '../types/report.js';
import { amount, duration } from './figures.js';

function costOf({ extra }: Lift, size: number): Message {
  const costs = [
    extra?.time && extra.time >= 1000 ? `${duration(extra.time)} of agent time` : '',
    extra?.tokens ? `${amount(extra.tokens)} tokens` : '',
  ].filter(Boolean);
  if (!extra?.attempts || costs.length === 0) return say``;
  return say` Reaching ${size} adds ${countOf(extra.attempts, 'attempt')}, about ${trusted(costs.join(' and '))}.`;
}

/** How many more runs or cases `goal` takes, if any number would do. */
export function moreEvidence(lift: Lift, goal: Message): Message | undefined {
  const { runsNeeded, runsLikely, casesNeeded, pairs = 0 } = lift;
  if (casesNeeded) {
    return say`${goal} takes about ${casesNeeded} cases like ${pairs === 1 ? say`this one` : say`these ${pairs}`}.${costOf(lift, casesNeeded)}`;
  }
  if (!runsNeeded) return undefined;
  const cautious = runsLikely ? say`; plan for about ${runsLikely}` : say`; it may take far more`;
  const caveat = runsLikely && runsLikely <= runsNeeded ? say`` : cautious;
  return say`${goal} takes ${runsNeeded} runs of each if these rates hold exactly${caveat}.${costOf(lift, runsNeeded)} Set the repeats in your eval tool.`;
}

export const FIX_INFRASTRUCTURE = say`Fix the infrastructure and run the evals again.`;

const PROVIDER_ERROR =
  /rate.?limit|too many requests|quota|timed?.?out|overloaded|service unavailable|bad gateway|internal server error|ECONNRESET|(^|(status|code|http|error)\W{1,4})(429|5\d\d)\b/i;

/** An assertion's message ("expected …") may quote the same words. */
const isProviderError = (reason: string) => PROVIDER_ERROR.test(reason) && !/\bexpect/i.test(reason);

/** Advice for when most of these cases failed with a rate limit, a timeout or a server error. */
export function providerStep(failing: { head: CaseTally }[]): Message | undefined {
  const reasons = failing.map(({ head }) => head.cause?.reason ?? '').filter(isProviderError);
  const [first] = reasons;
  if (first === undefined || reasons.length <= failing.length / 2) return undefined;
  return say`Most of these failures look like the provider's, such as ${first}. Check its status and your quota, and run the evals again. If they come back, see whether this change makes more or slower calls.`;
}
