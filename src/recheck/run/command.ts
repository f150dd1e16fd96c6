// The user's command, and whether flags can be appended to it.

import { InputError } from '../../model/input-error.js';
import { type Message, say, trusted } from '../../model/message.js';
import type { Case, Tool } from '../../model/run.js';
import { DRIVERS, type Driver } from './tools.js';

export interface Command {
  /** Ready for flags to follow, if there is a driver. */
  text: string;
  /** Absent where the command sees to everything itself, from the variables. */
  driver?: Driver;
}

const USE_VARIABLES = say`Or use \`$LIFTGATE_OUTPUT\` and \`$LIFTGATE_PATTERN\` in it, and nothing is appended.`;

/** After one of these, an appended flag would reach something other than the tool. */
const ENDS_A_COMMAND = /[\n;|>#]|(?<!&)&(?!&)|[&\\]$/;

function whyNotAppendable(text: string, words: string[], { ownFlags }: Driver): Message | undefined {
  const sign = ENDS_A_COMMAND.exec(text)?.[0];
  if (sign)
    return say`it holds ${sign === '\n' ? say`a newline` : sign}. Give the eval command alone, and move the rest into a script or \`recheck-setup\`.`;
  if (/(^|&&)\s*(\w+=\S*\s+)*make(\s|$)/.test(text))
    return say`\`make\` would take them for its own. Give the command that the target runs.`;
  const flag = words.map((word) => word.replace(/=.*/, '')).find((word) => ownFlags.test(word));
  return flag
    ? say`it has ${flag}, and liftgate sets the output, the cases and the repeats itself. Remove that flag.`
    : undefined;
}

export function commandFrom(typed: string, tool: Tool | undefined): Command {
  const text = typed.trim();
  if (tool === undefined || text.includes('LIFTGATE_')) return { text };
  const driver = DRIVERS[tool];
  // Only the last of several commands gets the flags.
  const last = text.split('&&').at(-1) ?? '';
  const words = last.trim().split(/\s+/);
  // `npx -p NAME` and the like come before the tool's name, and are not its flags.
  const start = words.findIndex((word) => word.includes(tool));
  const why = whyNotAppendable(text, words.slice(start + 1), driver);
  if (why)
    throw new InputError(
      say`liftgate appends ${trusted(driver.name)}'s flags to \`recheck\`, and cannot, because ${why} ${USE_VARIABLES}`,
    );
  const npmKeepsFlags = /(^|\s)npm\s(.*\s)?(run|run-script|test|t|exec)(\s|$)/.test(last) && !words.includes('--');
  return { text: npmKeepsFlags ? `${text} --` : text, driver };
}

/** Where a tool cannot select a case, it runs them all: more than was asked for, and never less. */
export function canSelect({ driver }: Command, cases: Case[]): boolean {
  return !driver || cases.every(({ selector }) => selector);
}
