import { printable } from '../../writers/untrusted.js';

const LONGEST = 14;
const BREAK = /[^\p{L}\p{N}]/u;

/** How many characters all the names start with, up to the end of a word. */
function sharedStart(names: string[][]): number {
  const [first = []] = names;
  const differs = first.findIndex((character, at) => names.some((name) => name[at] !== character));
  return first.slice(0, Math.max(0, differs)).findLastIndex((character) => BREAK.test(character)) + 1;
}

/** Short labels that keep the part in which the names differ: `runs/night-7.json` among its kind is `night-7`, or `7` if need be. */
export function tellingLabels(names: string[]): string[] {
  const whole = names.map((name) => [...printable(name, Infinity)]);
  const end = sharedStart(whole.map((name) => name.toReversed()));
  const stems = whole.map((name) => name.slice(0, name.length - end));
  const start = sharedStart(stems);
  const folder = (stems[0] ?? []).slice(0, start).lastIndexOf('/') + 1;
  const from = stems.every(({ length }) => length - folder <= LONGEST) ? folder : start;
  return stems.map((stem) => {
    const label = stem.slice(from);
    return label.length > LONGEST ? `${label.slice(0, LONGEST - 1).join('')}…` : label.join('');
  });
}
