import type { Message } from '../../model/message.js';
import type { Ending } from '../plan/rounds.js';

/** Ends a recheck early. The first run's verdict then stands, with a doubt. */
export class Stop extends Error {
  constructor(readonly ending: Ending) {
    super(ending.why.text);
  }
}

export function failure(why: Message): Stop {
  return new Stop({ status: 'failed', why });
}
