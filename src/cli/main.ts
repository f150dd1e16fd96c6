import { explanationOf } from '../model/input-error.js';
import { inputsFrom, splitArguments } from './arguments.js';
import { compareCommand } from './commands/compare.js';
import { gateCommand } from './commands/gate.js';
import { initCommand } from './commands/init.js';
import { planCommand } from './commands/plan.js';
import { trendCommand } from './commands/trend.js';
import { helpFor } from './help.js';
import { complain, print, removeEarlierReport } from './output.js';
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
    const args = splitArguments(argv.slice(subcommand ? 1 : 0), command);
    if (args.wantsHelp || args.wantsVersion) {
      await print(args.wantsHelp ? helpFor([gateCommand, ...SUBCOMMANDS.values()]) : `${VERSION}\n`);
      return 0;
    }
    // First of all, so that no way of stopping early leaves an earlier run's verdict behind.
    for (const { name, value } of args.flags) if (name === 'output' && value) removeEarlierReport(value.trim());
    const inputs = inputsFrom(args, command);
    remarkOnUnusedPolicy(command, inputs);
    return await command.run(inputs);
  } catch (error) {
    complain(explanationOf(error));
    return BAD_INPUT;
  }
}
