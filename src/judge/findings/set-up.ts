import { finding } from '../../model/finding.js';
import { countOf, distinct, say } from '../../model/message.js';
import type { Finder } from '../judge.js';

export const readingNotes: Finder = ({ evidence }) => {
  const { notes, cautions, replays } = evidence.run;
  const replayed = say`${countOf(replays, 'attempt was a replay', 'attempts were replays')} from the tool's cache. They count, without their effort, but are not new evidence: turn the cache off.`;
  return [
    ...distinct(cautions).map((caution) => finding('caution', 'reading', caution)),
    ...notes.map((note) => finding('note', 'reading', note)),
    ...(replays > 0 ? [finding('note', 'replays', replayed, { figures: { replays } })] : []),
  ];
};
