import { parseArgs } from 'node:util';
import { FLAG_OPTIONS, Inputs, VALUE_OPTIONS } from '../config/options.js';
import { InputError } from '../model/input-error.js';
import { say } from '../model/message.js';

const GATE_COMMAND = { values: [...VALUE_OPTIONS, 'format'], flags: [...FLAG_OPTIONS, 'help'] };
const PLAN_COMMAND = {
  values: ['control-rate', 'variant-rate', 'gate', 'min-lift', 'format'],
  flags: ['fail-on-worse', 'help'],
};
const REPEATABLE = ['results', 'base', 'history', 'arms'];

const SEE_HELP = say`See \`liftgate --help\`.`;

export function parseArguments(argv: string[]): { isPlan: boolean; inputs: Inputs } {
  const isPlan = argv[0] === 'plan';
  const { values, flags }: { values: string[]; flags: string[] } = isPlan ? PLAN_COMMAND : GATE_COMMAND;
  // Strict mode would refuse `--min-lift -0.1`, so the tokens are checked here instead.
  const { tokens } = parseArgs({
    args: argv.slice(isPlan ? 1 : 0),
    options: {
      ...Object.fromEntries(values.map((name) => [name, { type: 'string' }])),
      help: { type: 'boolean', short: 'h' },
    },
    strict: false,
    tokens: true,
  });
  const given = new Map<string, string>();
  const give = (name: string, value: string) =>
    given.set(name, REPEATABLE.includes(name) ? `${given.get(name) ?? ''}\n${value}` : value);
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (isPlan)
        throw new InputError(say`\`liftgate plan\` reads no files, but was given ${token.value}. ${SEE_HELP}`);
      if (!token.value.trim()) throw new InputError(say`A results path is empty. Check the variable that holds it.`);
      give('results', token.value);
    } else if (token.kind === 'option') {
      const { name, rawName, value } = token;
      if (flags.includes(name)) give(name, value ?? 'true');
      else if (!values.includes(name)) throw new InputError(say`${rawName} is not an option. ${SEE_HELP}`);
      else if (!value?.trim() || value.startsWith('--'))
        throw new InputError(say`${rawName} needs a value. ${SEE_HELP}`);
      else give(name, value);
    }
  }
  return { isPlan, inputs: new Inputs((name) => given.get(name), say`the command line`) };
}
