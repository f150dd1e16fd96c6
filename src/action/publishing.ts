import * as v from 'valibot';
import type { Inputs } from '../config/options.js';
import { choice, type ValueKind, wholeNumber } from '../config/values.js';
import { explanationOf } from '../model/input-error.js';
import { type Message, say } from '../model/message.js';

const WHEN = choice('always', 'on-failure', 'never');
const COMMENT = {
  ...WHEN,
  schema: v.union([
    WHEN.schema,
    v.pipe(
      v.boolean(),
      v.transform((on) => (on ? 'always' : 'never')),
    ),
  ]),
};

const LONGEST_KEY = 100;

/** Where the verdict goes. */
export interface Publishing {
  comment: v.InferOutput<typeof WHEN.schema>;
  commentKey: string;
  checkName?: string;
  pullRequest?: number;
  /** Set if one of these was malformed. The rest still hold, so that the complaint can be published. */
  fault?: Message;
}

export function publishingFrom(inputs: Inputs): Publishing {
  const faults: Message[] = [];
  const orFault = <Value>(name: string, kind: ValueKind<Value>) => {
    try {
      return inputs.value(name, kind);
    } catch (error) {
      faults.push(explanationOf(error));
      return undefined;
    }
  };
  const key = [...(inputs.text('comment-key') ?? 'default')];
  if (key.length > LONGEST_KEY)
    faults.push(say`\`comment-key\` is past the limit of ${LONGEST_KEY} characters. Shorten it.`);
  return {
    comment: orFault('comment', COMMENT) ?? 'always',
    commentKey: key.slice(0, LONGEST_KEY).join(''),
    checkName: inputs.text('check-name'),
    pullRequest: orFault('pull-request', wholeNumber(1)),
    fault: faults[0],
  };
}
