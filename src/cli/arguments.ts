import { parseArgs } from 'node:util';
import { Inputs } from '../config/inputs.js';
import { InputError } from '../model/input-error.js';
import { say } from '../model/message.js';
import { type Command, SEE_HELP } from './command.js';

/** A command's arguments as inputs, or `help` or `version` if that was asked for. */
export function parseArguments(args: string[], command: Command): Inputs | 'help' | 'version' {
  const options = new Map(command.options.map((option) => [option.name, option]));
  // Strict mode would refuse `--min-lift -0.1`, so the tokens are checked here instead.
  const { tokens, positionals, values } = parseArgs({
    args,
    options: {
      ...Object.fromEntries(command.options.map(({ name, takes }) => [name, { type: takes ? 'string' : 'boolean' }])),
      help: { type: 'boolean', short: 'h' },
    },
    strict: false,
    tokens: true,
  });
  if (values.help) return 'help';
  if (values.version) return 'version';
  if (positionals.some((path) => !path.trim()))
    throw new InputError(say`A results path is empty. Check the variable that holds it.`);
  // An unknown option is told first, since its value would look like a path too many.
  const flags = tokens.flatMap((token) => {
    if (token.kind !== 'option') return [];
    const negated = token.value === undefined ? options.get(token.name.replace(/^no-/, '')) : undefined;
    const option = options.get(token.name) ?? (negated?.negatable ? negated : undefined);
    if (!option) throw new InputError(say`${token.rawName} is not an option. ${SEE_HELP}`);
    return [{ ...token, option }];
  });
  const given = new Map(command.inputsFor(positionals));
  for (const { name, rawName, value, option } of flags) {
    const isNegated = name !== option.name;
    if (isNegated) {
      given.set(option.name, 'false');
      continue;
    }
    if (option.takes && (!value?.trim() || value.startsWith('--')))
      throw new InputError(say`${rawName} needs a value. ${SEE_HELP}`);
    given.set(name, option.repeatable ? `${given.get(name) ?? ''}\n${value}` : (value ?? 'true'));
  }
  return new Inputs((name) => given.get(name), say`the command line`);
}
