// Which columns plainly hold the result.

import type { Columns } from '../../../model/columns.js';
import { numberIn, outcomeIn } from '../cell-values.js';
import { wordsOf } from './meanings.js';
import { type Profile, thatMean } from './profile.js';

const MOST_SCORES = 6;
/** A column with more words than this holds no verdicts. */
const MOST_WORDS = 8;

const namesOf = (profiles: Profile[]) => profiles.map(({ name }) => name);

const isBinary = ({ values }: Profile) => values.every((value) => [0, 1].includes(numberIn(value, '.') ?? 0));

/** A `status` that never says "failed" may only tell of the request, and a `result` of "no" may be the model's answer. */
const isVerdict = ({ distinct }: Profile) =>
  distinct.some((text) => outcomeIn(text) === 'fail' && !/^no?$/i.test(text));

/** Scores that are tested. One that never moves is a setting, and deeper ones are usually the parts of these. */
function scoresAmong(profiles: Profile[]): Profile[] {
  const scores = thatMean(profiles, 'score', 'scores').filter((each) => each.distinct.length > 1 || isBinary(each));
  const isOverall = ({ name }: Profile) => Number(/^(score|reward)$|\b(overall|final|total)\b/.test(wordsOf(name)));
  return scores
    .filter(({ depth }) => depth === scores[0]?.depth)
    .sort((a, b) => isOverall(b) - isOverall(a))
    .slice(0, MOST_SCORES);
}

/** A team's own verdicts, where one of the words plainly passes and another plainly does not. */
function ownWords(profiles: Profile[]): Columns | undefined {
  const fails = (word: string) => /\b(not|no|partial\w*|incorrect|wrong|fail\w*|unresolved)\b/.test(wordsOf(word));
  const passes = (word: string) =>
    /\b(correct|pass(ed)?|success|resolved|solved)\b/.test(wordsOf(word)) && !fails(word);
  const [found, rival] = thatMean(profiles, 'words').filter(
    ({ distinct }) => distinct.length <= MOST_WORDS && distinct.filter(passes).length === 1 && distinct.some(fails),
  );
  return found && !rival ? { passed: [found.name], pass: found.distinct.filter(passes) } : undefined;
}

/** One verdict decides, and several are checks that must all pass. Undefined if no column is plainly the result. */
function mainResult(profiles: Profile[]): Columns | undefined {
  const scores = scoresAmong(profiles);
  const plain = thatMean(profiles, 'verdict');
  const found = plain.length > 0 ? plain : thatMean(profiles, 'status').filter(isVerdict);
  // What lies deeper than a verdict, or than a reward of 0 or 1, is a detail of it.
  const depth = Math.min(
    ...[...found, ...scores.filter((each) => each.meaning === 'score' && isBinary(each))].map((each) => each.depth),
  );
  const verdicts = found.filter((each) => each.depth === depth);
  const lists = thatMean(profiles, 'checks');
  const score = namesOf(scores);
  const [only] = verdicts.length === 1 ? verdicts : verdicts.filter(({ name }) => /^(passed|outcome)$/i.test(name));

  if (only?.distinct.every(outcomeIn))
    return { passed: [only.name], check: namesOf([...verdicts.filter((each) => each !== only), ...lists]), score };
  if (only) return { ...(ownWords([{ ...only, meaning: 'words' }]) ?? { passed: [only.name] }), score };
  const words = verdicts.length === 0 ? ownWords(profiles) : undefined;
  if (words) return { ...words, check: namesOf(lists), score };
  // A score would decide in place of the checks.
  if (verdicts.length + lists.length > 0) return { check: namesOf([...verdicts, ...lists]), score: [] };
  return score.length > 0 ? { score } : undefined;
}

/** A column such as `no_pii` is a check beside the result, and never the result itself. */
export function resultColumns(all: Profile[]): Columns | undefined {
  const profiles = all.filter(({ isFilled }) => isFilled);
  const main = mainResult(profiles);
  return main && { ...main, check: [...(main.check ?? []), ...namesOf(thatMean(profiles, 'safeguard'))] };
}
