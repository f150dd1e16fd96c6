import type { CaseDetail, SideTexts } from '../../types/case-detail.js';
import { visible } from '../../writers/untrusted.js';
import type { CaseRow, ShownSide, ShownTexts } from './data.js';

/** For all of a page's texts. The rows that matter most are asked for first. */
const MOST_CHARACTERS = 8_000_000;

const cleaned = (text: string | undefined) => text && visible(text);

function sideOf({ attempts, kept }: SideTexts, title: string): ShownSide {
  return {
    title,
    attempts,
    kept: kept.map(({ outcome, output, reason, grades }) => ({
      outcome,
      output: cleaned(output),
      reason: cleaned(reason),
      grades: grades.map((grade) => ({ ...grade, name: visible(grade.name), explanation: cleaned(grade.explanation) })),
    })),
  };
}

/** Gives each row its texts, while there is room. `titles` name its two sides. */
export function textGiver(): (detail: CaseDetail, titles: [before: string, after: string]) => CaseRow['texts'] {
  let room = MOST_CHARACTERS;
  return ({ texts }, [beforeTitle, afterTitle]) => {
    const [first] = texts;
    if (!first) return undefined;
    if (room <= 0) return 'left out';
    const [inputBefore, input = inputBefore] = [first.before, first.after].map(
      (side) => side?.kept.find((each) => each.input)?.input,
    );
    const shown: ShownTexts = {
      input: cleaned(input),
      inputBefore: inputBefore === input ? undefined : cleaned(inputBefore),
      pairs: texts.map(({ isRecheck, before, after }) => ({
        title: isRecheck ? 'Run again, side by side' : undefined,
        before: before && sideOf(before, beforeTitle),
        after: sideOf(after, afterTitle),
      })),
    };
    room -= JSON.stringify(shown).length;
    return shown;
  };
}
