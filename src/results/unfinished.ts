import { cellsOf } from '../model/cells.js';
import { type Message, say, trusted } from '../model/message.js';
import type { Reading } from '../model/reading.js';

export function shortOf(file: string, held: number, declared: number, unit = 'attempts'): Message {
  return say`The run in ${file} did not finish: it holds ${held} of the ${declared} ${trusted(unit)} that it declares. Run the evals again, to the end.`;
}

/** Marks a reading as unfinished if its file declares more attempts than it holds. */
export function requireAttempts(run: Reading, file: string, declared: number | null | undefined, unit?: string): void {
  const held = cellsOf(run).reduce((count, { attempts }) => count + attempts.length, 0);
  if (held < (declared ?? 0)) run.incomplete.push(shortOf(file, held, declared ?? 0, unit));
}
