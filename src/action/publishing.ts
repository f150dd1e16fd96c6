import type { Inputs } from '../config/inputs.js';
import type { SettingName, Values } from '../config/settings.js';
import { explanationOf } from '../model/input-error.js';
import { type Message, say } from '../model/message.js';

const LONGEST_KEY = 100;

/** Where the verdict goes. */
export interface Publishing {
  comment: Values['comment'];
  commentKey: string;
  checkName?: string;
  allowAccept: boolean;
  pullRequest?: number;
  /** Set if one of these was malformed. The rest still hold, so that the complaint can be published. */
  fault?: Message;
}

export function publishingFrom(inputs: Inputs): Publishing {
  const faults: Message[] = [];
  const orFault = <Name extends SettingName>(name: Name) => {
    try {
      return inputs.get(name);
    } catch (error) {
      faults.push(explanationOf(error));
      return undefined;
    }
  };
  const key = [...(inputs.get('commentKey') ?? 'default')];
  if (key.length > LONGEST_KEY)
    faults.push(say`\`comment-key\` is past the limit of ${LONGEST_KEY} characters. Shorten it.`);
  return {
    comment: orFault('comment') ?? 'always',
    commentKey: key.slice(0, LONGEST_KEY).join(''),
    checkName: inputs.get('checkName'),
    allowAccept: orFault('allowAccept') ?? false,
    pullRequest: orFault('pullRequest'),
    fault: faults[0],
  };
}
