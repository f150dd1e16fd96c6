import { groupBy } from '../model/collections.js';
import { explanationOf } from '../model/message.js';
import { learnSecrets } from '../model/secrets.js';
import { type Command, inputsFrom, splitArguments } from './command.js';
import { compareCommand, gateCommand, initCommand, planCommand, trendCommand } from './commands.js';
import { complain, print, removeEarlierReport } from './output.js';

/** A test checks that this matches `package.json`. */
const VERSION = '1.3.0';

const HELP_WIDTH = 100;
const HELP_INDENT = 26;

function helpEntry(term: string, help: string): string {
  const lines = help.replaceAll('`', '').match(new RegExp(`\\S.{0,${HELP_WIDTH - HELP_INDENT - 1}}(?= |$)`, 'g')) ?? [];
  const margin = `\n${' '.repeat(HELP_INDENT)}`;
  return `  ${term.length < HELP_INDENT - 3 ? term.padEnd(HELP_INDENT - 2) : term + margin}${lines.join(margin)}`;
}

function helpFor(commands: Command[]): string {
  const options = new Map(commands.flatMap((command) => command.options).map((option) => [option.name, option]));
  const sections = [...groupBy(options.values(), ({ group }) => group)].map(([group, own]) =>
    [
      group,
      ...own.map(({ name, takes = '', help, negatable }) =>
        helpEntry(negatable ? `--${name}, --no-${name}` : `--${name} ${takes}`, help),
      ),
    ].join('\n'),
  );
  return `${[
    "liftgate turns an eval run's results into a merge decision.",
    [
      'Usage',
      ...commands.map(({ usage, summary }) => helpEntry(`liftgate ${usage}`, summary)),
      helpEntry('liftgate --version', 'Prints the version.'),
    ].join('\n'),
    ...sections,
    'Exit status: 0 pass, 1 fail, 2 bad usage or unreadable input, 3 error.',
  ].join('\n\n')}\n`;
}

const BAD_INPUT = 2;

const SUBCOMMANDS = new Map([
  ['compare', compareCommand],
  ['init', initCommand],
  ['trend', trendCommand],
  ['plan', planCommand],
]);

/** Resolves to the exit status. */
export async function main(argv: string[]): Promise<number> {
  learnSecrets(process.env);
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
    return await command.run(inputsFrom(args, command));
  } catch (error) {
    complain(explanationOf(error));
    return BAD_INPUT;
  }
}
