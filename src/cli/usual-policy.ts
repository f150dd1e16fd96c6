import { existsSync } from 'node:fs';
import type { Inputs } from '../config/inputs.js';
import { say } from '../model/message.js';
import type { Command } from './command.js';
import { complain } from './output.js';

/** The name that `init` gives it. */
export const POLICY_FILE = 'liftgate.yml';

/** A policy file counts only where it is named, which is easy to forget on a laptop. */
export function remarkOnUnusedPolicy({ options }: Command, inputs: Inputs): void {
  if (options.some(({ name }) => name === 'config') && !inputs.get('config') && existsSync(POLICY_FILE))
    complain(say`${POLICY_FILE} is not used. To apply it, add ${`--config ${POLICY_FILE}`}.`);
}
