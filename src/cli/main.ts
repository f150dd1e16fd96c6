import { explanationOf } from '../model/input-error.js';
import { parseArguments } from './arguments.js';
import { compareCommand } from './commands/compare.js';
import { gateCommand } from './commands/gate.js';
import { planCommand } from './commands/plan.js';
import { helpFor } from './help.js';
import { complain, print } from './output.js';

const BAD_INPUT = 2;

const SUBCOMMANDS = new Map([
  ['compare', compareCommand],
  ['plan', planCommand],
]);

/** Resolves to the exit status. */
export async function main(argv: string[]): Promise<number> {
  try {
    const subcommand = SUBCOMMANDS.get(argv[0] ?? '');
    const command = subcommand ?? gateCommand;
    const inputs = parseArguments(argv.slice(subcommand ? 1 : 0), command);
    if (inputs !== 'help') return await command.run(inputs);
    await print(helpFor([gateCommand, ...SUBCOMMANDS.values()]));
    return 0;
  } catch (error) {
    complain(explanationOf(error));
    return BAD_INPUT;
  }
}
