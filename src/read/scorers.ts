import { InputError } from '../model/input-error.js';
import { listOf, say } from '../model/message.js';
import { fold } from '../model/policy.js';
import type { Run } from '../model/run.js';

/** The score to read: the one that was asked for, else the first, with a note if that was a choice. */
export function chooseScorer(file: string, run: Run, names: string[], wanted?: string): string | undefined {
  const [first, ...others] = names;
  if (first === undefined) return undefined;
  if (wanted === undefined) {
    if (others.length > 0) {
      run.notes.push(say`Read the first scorer, ${first}. Set \`scorer\` to read another: ${listOf(others)}.`);
    }
    return first;
  }
  run.namedScores = true;
  const found = names.find((name) => fold(name) === fold(wanted));
  if (found !== undefined) return found;
  throw new InputError(say`${file} has no score named ${wanted}. Set \`scorer\` to one of ${listOf(names, 10)}.`);
}
