// A command that a person can paste, to see a failure for themselves.

import { talliesByPlace } from '../../model/cells.js';
import type { Recheck } from '../../model/recheck.js';
import type { Case, Run } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { shellWord } from '../../report/text/shell.js';
import type { Layout } from './caller.js';
import { type Command, canSelect } from './command.js';
import { listOfCases, patternOf } from './selection.js';

const MOST_CASES = 3;
/** A longer command would be cut short in a comment. */
const LONGEST = 240;

/** A workflow's expression may have put a key in the command, and GitHub masks secrets in logs only. */
const SECRET = /((?:key|token|secret|password)[\w-]*(?:=|(?<=--[\w-]+) +))(?!["']?\$)("[^"]*"|'[^']*'|\S+)/gi;

/** The places of what broke, the plainest first. */
function brokenPlaces({ cases, groups }: Recheck): string[] {
  const broken = cases.filter(({ state }) => state === 'broke').sort((a, b) => b.evidence - a.evidence);
  const inGroups = groups
    .filter(({ state }) => state === 'confirmed')
    .flatMap(({ fresh }) => [...fresh])
    .map(([place, { head, base }]) => ({ place, fall: base.score / counted(base) - head.score / counted(head) || 0 }))
    .sort((a, b) => b.fall - a.fall)
    .filter(({ fall }, rank) => fall > 0 || rank === 0);
  return [...broken, ...inGroups].map(({ place }) => place);
}

function commandFor(cases: Case[], command: Command, { fileName = 'results' }: Layout): string {
  const { driver } = command;
  const text = command.text.replace(SECRET, '$1…');
  if (driver) {
    const flags = canSelect(command, cases) ? (driver.selectByHand ?? driver.select)(cases) : [];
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

export function reproduction(recheck: Recheck, head: Run, command: Command, layout: Layout): string | undefined {
  const tallies = talliesByPlace(head);
  const cases = brokenPlaces(recheck).flatMap((place) => tallies.get(place)?.case ?? []);
  const choices = cases.slice(0, MOST_CASES).map((_, last) => commandFor(cases.slice(0, last + 1), command, layout));
  return choices.findLast(({ length }) => length <= LONGEST) ?? choices[0];
}
