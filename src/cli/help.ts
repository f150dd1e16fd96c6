import { groupBy } from '../model/collections.js';
import type { Command } from './command.js';

const WIDTH = 100;
const INDENT = 26;

function entry(term: string, help: string): string {
  const lines = help.replaceAll('`', '').match(new RegExp(`\\S.{0,${WIDTH - INDENT - 1}}(?= |$)`, 'g')) ?? [];
  const margin = `\n${' '.repeat(INDENT)}`;
  return `  ${term.length < INDENT - 3 ? term.padEnd(INDENT - 2) : term + margin}${lines.join(margin)}`;
}

export function helpFor(commands: Command[]): string {
  const options = new Map(commands.flatMap((command) => command.options).map((option) => [option.name, option]));
  const sections = [...groupBy(options.values(), ({ group }) => group)].map(([group, own]) =>
    [
      group,
      ...own.map(({ name, takes = '', help, negatable }) =>
        entry(negatable ? `--${name}, --no-${name}` : `--${name} ${takes}`, help),
      ),
    ].join('\n'),
  );
  return `${[
    "liftgate turns an eval run's results into a merge decision.",
    [
      'Usage',
      ...commands.map(({ usage, summary }) => entry(`liftgate ${usage}`, summary)),
      entry('liftgate --version', 'Prints the version.'),
    ].join('\n'),
    ...sections,
    'Exit status: 0 pass, 1 fail, 2 bad usage or unreadable input, 3 error.',
  ].join('\n\n')}\n`;
}
