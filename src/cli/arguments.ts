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
  const given = new Map(command.inputsFor(positionals));
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    const [option, negated] = [options.get(name), options.get(name.replace(/^no-/, ''))];
    if (!option && negated?.negatable && value === undefined) {
      given.set(negated.name, 'false');
      continue;
    }
    if (!option) throw new InputError(say`${rawName} is not an option. ${SEE_HELP}`);
    if (option.takes && (!value?.trim() || value.startsWith('--')))
      throw new InputError(say`${rawName} needs a value. ${SEE_HELP}`);
    given.set(name, option.repeatable ? `${given.get(name) ?? ''}\n${value}` : (value ?? 'true'));
  }
  return new Inputs((name) => given.get(name), say`the command line`);
}
