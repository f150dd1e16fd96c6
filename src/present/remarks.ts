import { groupBy } from '../model/collections.js';
import { countOf, listOf, type Message, say } from '../model/message.js';
import { type CellReport, type Lift, leadingLift } from '../model/report.js';
import { howToSettle } from './advice.js';
import { isBlocking } from './sections/cell-table.js';

export interface Remark {
  subject: Message;
  remark: Message;
}

export function atMost(items: Message[], most: number): Message[] {
  return items.length > most
    ? [...items.slice(0, most), say`…and ${items.length - most} more, in the JSON report.`]
    : items;
}

/** Says a thing once, after the names of everything that it is true of. */
export function saidOnce(remarks: Remark[], most: number): Message[] {
  const sentences = [...groupBy(remarks, ({ remark }) => remark.text).values()].flatMap((same) => {
    const subjects = listOf(
      same.map(({ subject }) => subject).filter(({ text }) => text),
      3,
    );
    return same.slice(0, 1).map(({ remark }) => (subjects.text ? say`${subjects}: ${remark}` : remark));
  });
  return atMost(sentences, most);
}

function caveatsOf(lift: Lift): Message[] {
  const { caveats, unpaired } = lift;
  const found: Message[] = [];
  if (caveats.includes('small-sample'))
    found.push(say`Under 10 attempts a side, this word is wrong somewhat more often than 1 time in 20.`);
  if (caveats.includes('zero-width'))
    found.push(say`Every case moved by the same amount, so the interval has no width and overstates certainty.`);
  if (unpaired)
    found.push(
      say`${countOf(unpaired, 'case was', 'cases were')} left unpaired, with nothing counted on one side or both.`,
    );
  return found;
}

/** What qualifies a cell's lifts, and the next step for one that is unsure. A missed `minLift` has its own. */
export function remarksOn(cell: CellReport): Message[] {
  const leading = leadingLift(cell);
  // A cell that blocks already has its next step, so it gets a second only if there is a size to name.
  const needsStep = !isBlocking(cell) || leading?.extra !== undefined;
  const unsure = leading?.effect === "can't tell yet" && !leading.missedMinLift && needsStep;
  const sinceBase = cell.sinceBase && cell.sinceBase !== leading ? caveatsOf(cell.sinceBase) : [];
  return [
    ...(unsure ? [howToSettle(leading)] : []),
    ...(leading ? caveatsOf(leading) : []),
    ...sinceBase.map((caveat) => say`Since base: ${caveat}`),
  ];
}
