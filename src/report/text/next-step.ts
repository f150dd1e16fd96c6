import { type Message, say } from '../../model/message.js';
import type { CaseTally } from '../../model/run.js';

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
