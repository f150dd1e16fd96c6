import { parseArgs } from 'node:util';
import { Inputs } from '../config/options.js';
import { inputName, SETTINGS, type SettingName } from '../config/settings.js';
import { InputError, say } from '../model/message.js';

export interface Option {
  name: string;
  /** The placeholder for its value in the help. A boolean flag has none. */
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

/** Splits the arguments, and refuses none. Strict mode would refuse `--min-lift -0.1`, so `inputsFrom` checks them. */
export function splitArguments(args: string[], command: Command) {
  const { tokens, positionals, values } = parseArgs({
    args,
    options: {
      ...Object.fromEntries(command.options.map(({ name, takes }) => [name, { type: takes ? 'string' : 'boolean' }])),
      help: { type: 'boolean', short: 'h' },
    },
    strict: false,
    tokens: true,
  });
  const flags = tokens.filter((token) => token.kind === 'option');
  return { flags, positionals, wantsHelp: Boolean(values.help), wantsVersion: Boolean(values.version) };
}

export function inputsFrom({ flags, positionals }: ReturnType<typeof splitArguments>, command: Command): Inputs {
  const options = new Map(command.options.map((option) => [option.name, option]));
  if (positionals.some((path) => !path.trim()))
    throw new InputError(say`A results path is empty. Check the variable that holds it.`);
  // An unknown option is reported first, since its value would look like an extra path.
  const known = flags.map((token) => {
    const negated = token.value === undefined ? options.get(token.name.replace(/^no-/, '')) : undefined;
    const option = options.get(token.name) ?? (negated?.negatable ? negated : undefined);
    if (!option) throw new InputError(say`${token.rawName} is not an option of this command. ${SEE_HELP}`);
    return { ...token, option };
  });
  const given = new Map(command.inputsFor(positionals));
  for (const { name, rawName, value, option } of known) {
    if (name !== option.name) given.set(option.name, 'false');
    else if (option.takes && (!value?.trim() || value.startsWith('--')))
      throw new InputError(say`${rawName} needs a value. ${SEE_HELP}`);
    else given.set(name, option.repeatable ? `${given.get(name) ?? ''}\n${value}` : (value ?? 'true'));
  }
  return new Inputs((name) => given.get(name), say`the command line`);
}
