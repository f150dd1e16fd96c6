import { hash } from 'node:crypto';
import { type Policy, settingIn } from '../../../config/policy.js';
import { entryOf, mapValues } from '../../../model/collections.js';
import { bothGradings, type Grading, type GradingFact, type KeptFact } from '../../../model/grading.js';
import { refusePast } from '../../../model/limits.js';
import { firstLine, listOf, type Message, say, shorten } from '../../../model/message.js';
import { type Attempt, passOrFail, type ReadCell, type Reading, type Scoring } from '../../../model/reading.js';
import type { CaseTally, Cell, Run } from '../../../model/run.js';
import { counted, emptyCell, emptyTally, isCounted, tallyIn, withTexts } from '../../../model/tally.js';
import { addAnswer, addAttempt, addQuestion, isWhole, textsOf } from './add-attempt.js';
import type { Threshold } from './threshold.js';
import { decidingScore, failDespiteError, isDecidedByScore, reaches, thresholdFor } from './threshold.js';

/** Enough to show where two rubrics differ. */
const LONGEST_VALUE = 1000;

const digestOf = (text: string) => hash('sha256', text, 'base64url').slice(0, 16);

/** Keeps each distinct fact of a file, and each distinct set of them, once. */
class GradingTable {
  private readonly facts = new Map<string, KeptFact>();
  private readonly gradings = new Map<string, Grading>();

  of(facts: GradingFact[]): Grading {
    const digests = facts.map(({ value }) => digestOf(value));
    const keys = facts.map(({ aspect, measure }, index) => `${aspect} ${digests[index]} ${measure}`);
    return entryOf(this.gradings, digestOf(keys.join()), () =>
      facts.map((fact, index) =>
        entryOf(this.facts, keys[index] ?? '', () => ({
          ...fact,
          digest: digests[index] ?? '',
          // A copy, because a slice of a string keeps all of that string alive.
          value: Buffer.from(shorten(fact.value, LONGEST_VALUE)).toString(),
        })),
      ),
    );
  }
}

function measureCount({ checks, scores }: Cell | CaseTally): number {
  return (checks?.size ?? 0) + (scores?.size ?? 0);
}

/** Counts what one pass over a file adds to memory, and stops it at a limit. */
class LimitCounter {
  private readonly casesByCell = new Map<ReadCell, number>();
  private attempts = 0;
  private cases = 0;
  private names = 0;
  private details = 0;

  constructor(private readonly file: string) {}

  countAttempt({ case: { tags } }: Attempt, read: ReadCell): void {
    refusePast('attempts', this.file, ++this.attempts);
    // A case that was met before adds nothing more.
    const added = read.cases.size - (this.casesByCell.get(read) ?? 0);
    if (added === 0) return;
    this.casesByCell.set(read, read.cases.size);
    this.cases += added;
    this.details += tags?.length ?? 0;
    refusePast('cells', this.file, this.casesByCell.size);
    refusePast('cases', this.file, this.cases);
    refusePast('details', this.file, this.details);
  }

  /** Counts the checks and scores that an attempt added to its cell, and to its case in that cell. */
  countTallied(toCell: number, toCase: number): void {
    this.names += toCell;
    this.details += toCase;
    refusePast('names', this.file, this.names);
    refusePast('details', this.file, this.details);
  }
}

/** One eval's threshold, and what the notes must say about its effect. */
interface EvalScoring {
  threshold: Threshold;
  graded: boolean;
  failuresUnscored: boolean;
}

interface GradedCell {
  cell: Cell;
  ofEval: EvalScoring;
  /** The tool's own verdict decided some attempt. */
  ownVerdicts: boolean;
}

function gradeAttempt(attempt: Attempt, into: GradedCell, tally: CaseTally, options: GradeOptions): void {
  const { cell, ofEval } = into;
  const { threshold } = ofEval;
  const own = isDecidedByScore(attempt, threshold) ? undefined : attempt.outcome;
  const decider = own ? undefined : decidingScore(attempt, threshold);
  const outcome = own ?? (decider ? passOrFail(reaches(decider, threshold)) : (attempt.ifUnscored ?? 'skipped'));
  const failed = outcome === 'error' ? failDespiteError(attempt, threshold) : undefined;
  const final = failed ? 'fail' : outcome;
  addAttempt(cell, tally, failed ?? attempt, final, threshold, decider);
  if (isCounted(final)) addQuestion(tally, attempt);
  if (isCounted(final) && options.keepsAnswers) addAnswer(tally, attempt);
  if (options.keepsTexts) tally.texts = withTexts(tally.texts, [textsOf(attempt, final, threshold)]);
  if (final === 'fail' && attempt.startError) {
    tally.unstarted ??= { ...emptyTally(attempt.case), errorReason: firstLine(attempt.startError) };
    addAttempt(cell, tally.unstarted, failed ?? attempt, final, threshold, decider);
  }
  into.ownVerdicts ||= isCounted(own);
  if (own || failed) return;
  if (outcome === 'skipped') tally.unscored++;
  if (!decider && attempt.ifUnscored && attempt.scores?.length) tally.partlyScored = true;
  if (decider) cell.decidedBy ??= { score: decider.name, byDefault: threshold.passScore === undefined };
  ofEval.graded ||= decider !== undefined && !isWhole(decider.value);
  ofEval.failuresUnscored ||= !decider && attempt.outcome === 'fail';
}

function startCell(read: ReadCell, ofEval: EvalScoring): GradedCell {
  const { cases, attempts: _attempts, evalId: _evalId, ...head } = read;
  const cell = emptyCell(head);
  const { scoring, scorer = scoring.main } = ofEval.threshold;
  // Two runs that were read by different scorers are not repeats of each other.
  if (scoring.rivals && scorer) {
    for (const ofCase of cases.values()) tallyIn(cell, { ...ofCase, fingerprint: { parts: { scorer } } });
  }
  return { cell, ofEval, ownVerdicts: false };
}

function choiceNotes({ threshold: { scorer, scoring }, failuresUnscored }: EvalScoring): Message[] {
  const { main, choices = [] } = scoring;
  if (scorer !== undefined)
    return failuresUnscored ? [say`Some failed tests have no ${scorer} score, so they count as skipped.`] : [];
  const others = choices.filter((name) => name !== main);
  return main !== undefined && others.length > 0
    ? [say`Read the first scorer, ${main}. Set \`scorer\` to read another: ${listOf(others)}.`]
    : [];
}

/** Tallies one file's attempts. */
class Grader {
  private readonly byEval = new Map<string, EvalScoring>();
  private readonly cells = new Map<ReadCell, GradedCell>();
  private readonly gradings = new GradingTable();
  private readonly counter: LimitCounter;

  constructor(
    private readonly scoring: Scoring,
    private readonly policy: Policy,
    private readonly file: string,
    private readonly options: GradeOptions,
  ) {
    this.counter = new LimitCounter(file);
  }

  scoringOf(evalId: string): EvalScoring {
    return entryOf(this.byEval, evalId, () => ({
      threshold: thresholdFor(evalId, this.scoring, this.policy, this.file),
      graded: false,
      failuresUnscored: false,
    }));
  }

  add(attempt: Attempt, read: ReadCell): void {
    this.counter.countAttempt(attempt, read);
    const into = this.gradedCell(read);
    const tally = tallyIn(into.cell, attempt.case);
    const ofCell = measureCount(into.cell);
    const ofCase = measureCount(tally);
    const countedBefore = counted(tally);
    gradeAttempt(attempt, into, tally, this.options);
    this.counter.countTallied(measureCount(into.cell) - ofCell, measureCount(tally) - ofCase);
    // An attempt that never got as far as its grading may show only part of it.
    if (attempt.grading?.length && counted(tally) > countedBefore)
      tally.grading = bothGradings(tally.grading, this.gradings.of(attempt.grading));
    if (!this.options.keepsAttempts) return;
    const alone = emptyTally(attempt.case);
    gradeAttempt(attempt, into, alone, this.options);
    if (counted(alone) > 0) alone.grading = tally.grading;
    tally.attempts = [...(tally.attempts ?? []), alone];
  }

  /** Adds the attempts that a cell holds, and gives its tallies. */
  finish(read: ReadCell): Cell {
    for (const attempt of read.attempts) this.add(attempt, read);
    const { cell, ownVerdicts } = this.gradedCell(read);
    if (ownVerdicts) cell.decidedBy = undefined;
    return cell;
  }

  private gradedCell(read: ReadCell): GradedCell {
    return entryOf(this.cells, read, () => startCell(read, this.scoringOf(read.evalId)));
  }
}

interface GradeOptions {
  /** Keep each attempt beside its case's tally. */
  keepsAttempts?: boolean;
  /** Keep the texts of a few attempts at each case. */
  keepsTexts?: boolean;
  /** Keep a checksum of each long answer. */
  keepsAnswers?: boolean;
  /** The score that is to decide in place of the file's first. */
  pickMain?(scoring: Scoring): string | undefined;
}

/** The one step that applies `scorer` and `pass-score`. It keeps tallies, and drops the attempts. */
export function grade(whole: Reading, policy: Policy, file: string, options: GradeOptions = {}): Run {
  const { scoring, stream, ...reading } = whole;
  const { pickMain } = options;
  // Which score decides is known only once every name has been seen.
  if (pickMain || settingIn(policy.layers, 'scorer')) {
    const firstPass = new LimitCounter(file);
    stream?.((attempt, read) => firstPass.countAttempt(attempt, read));
  }
  if (pickMain && scoring.main !== undefined) scoring.main = pickMain(scoring) ?? scoring.main;
  const grader = new Grader(scoring, policy, file, options);
  stream?.((attempt, read) => grader.add(attempt, read));

  const run: Run = { ...reading, evals: new Map(), notes: [...reading.notes] };
  for (const [id, evaluation] of reading.evals) {
    run.evals.set(id, { ...evaluation, cells: mapValues(evaluation.cells, (read) => grader.finish(read)) });
    const ofEval = grader.scoringOf(id);
    run.namedScores ||= ofEval.threshold.scorer !== undefined;
    run.notes.unshift(...choiceNotes(ofEval));
    const explanation = scoring.explainThreshold?.({ passScore: ofEval.threshold.passScore, graded: ofEval.graded });
    if (explanation) run.notes.push(explanation);
  }
  return run;
}
