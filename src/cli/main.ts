import { explanationOf } from '../model/input-error.js';
import { parseArguments } from './arguments.js';
import { compareCommand } from './commands/compare.js';
import { gateCommand } from './commands/gate.js';
import { initCommand } from './commands/init.js';
import { planCommand } from './commands/plan.js';
import { trendCommand } from './commands/trend.js';
import { helpFor } from './help.js';
import { complain, print } from './output.js';
import { remarkOnUnusedPolicy } from './usual-policy.js';
import { VERSION } from './version.js';

const BAD_INPUT = 2;

const SUBCOMMANDS = new Map([
  ['compare', compareCommand],
  ['init', initCommand],
  ['trend', trendCommand],
  ['plan', planCommand],
]);

/** Resolves to the exit status. */
export async function main(argv: string[]): Promise<number> {
  try {
    const subcommand = SUBCOMMANDS.get(argv[0] ?? '');
    const command = subcommand ?? gateCommand;
    const inputs = parseArguments(argv.slice(subcommand ? 1 : 0), command);
    if (typeof inputs !== 'string') {
      remarkOnUnusedPolicy(command, inputs);
      return await command.run(inputs);
    }
    await print(inputs === 'version' ? `${VERSION}\n` : helpFor([gateCommand, ...SUBCOMMANDS.values()]));
    return 0;
  } catch (error) {
    complain(explanationOf(error));
    return BAD_INPUT;
  }
}
