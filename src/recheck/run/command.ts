// The user's command: whether flags can be appended to it, and how a person can run it to see a failure.

import type { Driver } from '../../model/driver.js';
import { InputError, type Message, say, trusted } from '../../model/message.js';
import type { Recheck } from '../../model/recheck.js';
import type { Case, Run } from '../../model/run.js';
import { maskedCommand } from '../../model/secrets.js';
import { counted } from '../../model/tally.js';
import { shellWord } from '../../report/text/subjects.js';
import { listOfCases, patternOf } from './selection.js';

export interface Command {
  /** Ready for flags to follow, if there is a driver. */
  text: string;
  /** Absent where the command reads the `LIFTGATE_` variables itself. */
  driver?: Driver;
  /** The tool's, whether or not flags are appended. */
  cacheVariable?: string;
  /** The tool cannot select any case of this suite. */
  runsAll?: boolean;
}

/** Fresh results get the file name and the label of the first ones. */
export interface Layout {
  /** Absent if they were a folder. */
  fileName?: string;
  label?: string;
  /** Where the tool leaves its records, from the working folder. */
  records?: { folders: string[]; markOf(record: string): string };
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

export function commandFrom(typed: string, driver: Driver | undefined): Command {
  const text = typed.trim();
  const cacheVariable = driver?.cacheVariable;
  if (!driver || text.includes('LIFTGATE_') || driver.invokedBy?.test(text) === false) return { text, cacheVariable };
  // Only the last of several commands gets the flags.
  const last = text.split('&&').at(-1) ?? '';
  const words = last.trim().split(/\s+/);
  // `npx -p NAME` and the like come before the tool's name, and are not its flags.
  const start = words.findIndex((word) => word.includes(driver.program));
  const why = whyNotAppendable(text, words.slice(start + 1), driver);
  if (why)
    throw new InputError(
      say`liftgate appends ${trusted(driver.name)}'s flags to \`recheck\`, and cannot, because ${why} ${USE_VARIABLES}`,
    );
  const npmKeepsFlags = /(^|\s)npm\s(.*\s)?(run|run-script|test|t|exec)(\s|$)/.test(last) && !words.includes('--');
  const defaults = driver.defaults?.filter(([flag]) => !words.some((word) => word.replace(/=.*/, '') === flag)) ?? [];
  const flags = [...(npmKeepsFlags ? ['--'] : []), ...defaults.flat().map(shellWord)];
  return { text: [text, ...flags].join(' '), driver, cacheVariable };
}

export function cannotSelectIn(runs: Run[], { driver }: Command): boolean {
  return driver?.selectsInOneEval === true && runs.some(({ evals }) => evals.size > 1);
}

/** Where a tool cannot select a case, it runs them all: more than was asked for, and never less. */
export function canSelect({ driver, runsAll }: Command, cases: Case[]): boolean {
  return !driver || (!runsAll && cases.every(({ selector }) => selector));
}

const MOST_CASES = 3;
/** A longer command would be cut short in a comment. */
const LONGEST = 240;

/** The clearest first. */
function brokenCases({ cases, groups }: Recheck): Case[] {
  const broken = cases
    .filter(({ state }) => state === 'broke')
    .sort((a, b) => b.evidence - a.evidence)
    .flatMap(({ fresh }) => [...fresh.values()]);
  const inGroups = groups
    .filter(({ state }) => state === 'confirmed')
    .flatMap(({ fresh }) => [...fresh.values()])
    .map(({ head, base }) => ({ head, fall: base.score / counted(base) - head.score / counted(head) || 0 }))
    .sort((a, b) => b.fall - a.fall)
    .filter(({ fall }, rank) => fall > 0 || rank === 0);
  return [...broken, ...inGroups].map(({ head }) => head.case);
}

function commandFor(cases: Case[], command: Command, { fileName = 'results' }: Layout): string {
  const { driver } = command;
  const text = maskedCommand(command.text);
  if (driver) {
    const flags = canSelect(command, cases)
      ? (driver.selectByHand ?? driver.select)({ cases, pattern: patternOf(cases) })
      : [];
    return [text, ...flags.map(shellWord)].join(' ');
  }
  const variables = {
    LIFTGATE_OUTPUT: shellWord(`/tmp/${fileName}`),
    LIFTGATE_REPEAT: '1',
    LIFTGATE_SIDE: 'head',
    LIFTGATE_PATTERN: shellWord(patternOf(cases)),
    LIFTGATE_CASES: `<(echo ${shellWord(JSON.stringify(listOfCases(cases)))})`,
  };
  // A command that names none of them is a script, which may read any.
  const used = Object.entries(variables).filter(([name]) => text.includes(name) || !text.includes('LIFTGATE_'));
  const assignments = used.map((variable) => variable.join('=')).join(' ');
  return `${assignments} ${/^[\w ./:@-]+$/.test(text) ? text : `bash -c ${shellWord(text)}`}`;
}

/** A command to paste, which runs the worst of what broke. */
export function reproduction(recheck: Recheck, command: Command, layout: Layout): string | undefined {
  const cases = brokenCases(recheck);
  const choices = cases.slice(0, MOST_CASES).map((_, last) => commandFor(cases.slice(0, last + 1), command, layout));
  return choices.findLast(({ length }) => length <= LONGEST) ?? choices[0];
}
