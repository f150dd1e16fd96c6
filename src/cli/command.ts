import type { Inputs } from '../config/inputs.js';
import { inputName, SETTINGS, type SettingName } from '../config/settings.js';
import { say } from '../model/message.js';

export interface Option {
  name: string;
  /** Stands for its value in the help. A flag has none. */
  takes?: string;
  repeatable?: boolean;
  negatable?: boolean;
  group: string;
  help: string;
}

export interface Command {
  usage: string;
  summary: string;
  options: Option[];
  /** The inputs that its positional arguments set. It refuses the wrong number of them. */
  inputsFor(paths: string[]): [name: string, value: string][];
  /** Resolves to the exit status. */
  run(inputs: Inputs): Promise<number>;
}

export const SEE_HELP = say`See \`liftgate --help\`.`;

export function optionFor(name: SettingName): Option {
  const { takes, kind, group, help, negatable } = SETTINGS[name];
  return { name: inputName(name), takes, repeatable: kind.repeatable, negatable, group, help };
}
