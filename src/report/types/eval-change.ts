import type { Message } from '../../model/message.js';

/** Something that was removed or altered in the evals themselves. */
export interface EvalChange {
  what: string;
  /** The first case's values, where they differ from case to case. */
  before: string;
  after: string;
  /** Absent for a setting of the policy. */
  cases?: number;
  /** The same three, as a table shows them. */
  shown: Record<'what' | 'before' | 'after', Message>;
}

export function evalChange(what: Message, before: Message, after: Message, cases?: number): EvalChange {
  const plain = ({ parts }: Message) => parts.map((part) => (typeof part === 'string' ? part : part.code)).join('');
  return { what: plain(what), before: plain(before), after: plain(after), cases, shown: { what, before, after } };
}
