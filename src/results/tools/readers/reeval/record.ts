import { controlFinder } from '../../../../model/cells.js';
import { firstLine, type Message, say, trusted } from '../../../../model/message.js';
import { cellIn, evalIn, newReading, type ReadCell, type Reading } from '../../../../model/reading.js';
import type { Eval, Fingerprint } from '../../../../model/run.js';
import { isCounted, worstOf } from '../../../../model/tally.js';
import { type ReadOptions, requireAttempts } from '../../../reader.js';
import type { JsonDocument } from '../../../syntax/json.js';
import { check, type FilePosition, faultAt, within } from '../../../syntax/validate.js';
import { averaged } from '../../../values.js';
import { addRecordedAttempt, questionOf } from './attempts.js';
import * as Schema from './schema.js';
import { FIX } from './schema.js';

const NEWEST_VERSION = 3;

function blocks({ target }: Schema.RecordedEval): boolean {
  if (target?.kind === 'capability') return target.blocking === true;
  if (target?.kind === 'metric') return typeof target.threshold === 'number';
  return true;
}

function fingerprintOf(stored: Pick<Schema.RecordedCell, 'fingerprint' | 'fingerprintParts'>): Fingerprint {
  return { hash: stored.fingerprint ?? undefined, parts: stored.fingerprintParts ?? {} };
}

function declareEval(run: Reading, stored: Schema.RecordedEval): Eval<ReadCell> {
  const evaluation = evalIn(run, stored.family?.id ?? stored.id);
  const name = stored.family ? stored.family.name : stored.name;
  if (name) evaluation.title = [...stored.group, name].join(' › ');
  evaluation.file = stored.file ?? undefined;
  evaluation.declaredCases = stored.family?.cases ?? stored.caseCount ?? 0;
  evaluation.nonBlocking = !blocks(stored);
  for (const answer of [...stored.answers, ...stored.cases.flatMap(({ answers }) => answers)]) {
    evaluation.questions.push(questionOf(answer));
  }
  return evaluation;
}

function declareCell(evaluation: Eval<ReadCell>, stored: Schema.RecordedCell): ReadCell {
  const { key, harness, environment: arm, sandbox, harnessKind, gate, outcome } = stored;
  const cell = cellIn(evaluation, { key, harness, arm, sandbox, agent: harnessKind ?? undefined });
  const earlierCase = cell.recorded?.outcome;
  cell.role = stored.role === 'variant' ? 'variant' : 'control';
  cell.recorded = {
    gate,
    minLift: stored.lift?.minLift ?? cell.recorded?.minLift,
    bestOf: typeof stored.bestOf === 'number',
    outcome: earlierCase && outcome ? worstOf([earlierCase, outcome]) : outcome,
  };
  return cell;
}

/** Older records keep each case of a family as an eval of its own, whose name need not be unique. */
function memberCaseKey(stored: Schema.RecordedEval, cells: Map<string, ReadCell>): string {
  const name = stored.name ?? stored.id;
  const taken = [...cells.values()].some(({ cases }) => cases.has(name));
  return taken ? `${name} #${(stored.family?.case ?? 0) + 1}` : name;
}

function readEval(run: Reading, stored: Schema.RecordedEval, place: FilePosition, { withTexts }: ReadOptions): void {
  const evaluation = declareEval(run, stored);
  const cells = new Map(stored.cells.map((cell) => [cell.key, declareCell(evaluation, cell)]));
  const soleCase = stored.family ? memberCaseKey(stored, cells) : '';
  const field = stored.trials ? 'trials' : 'attempts';
  const attempts = stored[field];
  if (!attempts) throw faultAt(within(place, field), say`this field is missing. ${FIX}`);

  const context = { stored, cells, soleCase, withTexts };
  evaluation.unchecked ??= true;
  for (const [index, attempt] of attempts.entries()) {
    const { assertions, grades, judgements, checks } = addRecordedAttempt(
      attempt,
      within(place, field, index),
      context,
    );
    // The oldest records store judgements and commands, but no assertions.
    run.storesChecks ||= assertions.length + grades.length > 0;
    evaluation.unchecked &&= [assertions, grades, judgements, checks].every(({ length }) => length === 0);
  }

  for (const { key: caseKey, cells: storedCells } of [{ key: soleCase, cells: stored.cells }, ...stored.cases]) {
    for (const storedCell of storedCells) {
      const ofCase = cells.get(storedCell.key)?.cases.get(caseKey);
      if (ofCase) ofCase.fingerprint = fingerprintOf(storedCell);
    }
  }
  for (const storedCell of stored.family ? [] : stored.cells) {
    const cell = cells.get(storedCell.key);
    if (cell) cell.fingerprint = fingerprintOf(storedCell);
  }
  applyPooledResults(evaluation, { lifts: stored.lifts, rates: [] });
}

/** A family's `minLift`, and the verdict on its cases together, are stored beside its cells. */
function applyPooledResults(evaluation: Eval<ReadCell>, { lifts, rates }: Omit<Schema.RecordedFamily, 'id'>): void {
  for (const { key, recorded } of evaluation.cells.values()) {
    if (!recorded) continue;
    const lift = lifts.find(({ variant }) => variant === key);
    recorded.minLift = lift?.minLift ?? recorded.minLift;
    recorded.outcome = rates.find(({ cell }) => cell === key)?.outcome ?? recorded.outcome;
    if (lift?.outcome === 'fail') recorded.outcome = 'fail';
  }
}

/** `minLift` belongs to the eval but is stored only inside a lift, so a variant with no lift takes it from the others. */
function restoreLostMinLift(evaluation: Eval<ReadCell>): void {
  const cells = [...evaluation.cells.values()];
  const minLift = cells.find(({ recorded }) => recorded?.minLift !== undefined)?.recorded?.minLift;
  if (minLift === undefined) return;
  const controlOf = controlFinder(evaluation);
  for (const cell of cells) {
    const control = controlOf(cell);
    const lifted = control?.attempts.some(({ outcome }) => isCounted(outcome));
    if (cell.role === 'variant' && cell.recorded && !lifted) cell.recorded.minLift ??= minLift;
  }
}

/** Version 3 is told which cells to run, and earlier versions which file. */
function addSelectors({ id, file, cells }: Eval<ReadCell>, version: number): void {
  for (const cell of cells.values()) {
    const [filter, within] = version >= 3 ? [id, cell.key] : [file, file];
    if (!filter || filter.startsWith('-')) continue;
    for (const ofCase of cell.cases.values()) ofCase.selector = { path: [ofCase.key], within };
  }
}

function incompleteness(file: string, status: string, errors: string[]): Message[] {
  const problems = errors.map(
    (error) =>
      say`The run in ${file} failed outside any attempt: ${firstLine(error)}. Fix that and run the evals again.`,
  );
  if (status === 'interrupted')
    problems.push(say`The run in ${file} was interrupted. Run the evals again, to the end.`);
  if (status === 'budget') {
    problems.push(say`The run in ${file} was stopped by its budget. Raise the budget, or run fewer evals.`);
  }
  return problems;
}

/** `reeval init` writes such a profile for pull requests. */
function restrictionOf(profile: Schema.Profile): Message | undefined {
  const limit = profile?.limit;
  const limits = [
    (limit?.trials ?? limit?.runs) === 1 && 'runs each eval once',
    limit?.compare === false && 'compares no arms',
  ].filter(Boolean);
  if (!profile || limits.length === 0) return undefined;
  return say`reeval's profile ${profile.name} ${trusted(limits.join(' and '))}: remove its \`limit\` in reeval's config to see a lift.`;
}

export function read({ file, value }: JsonDocument, options: ReadOptions): Reading {
  const { schemaVersion } = check(Schema.Version, value, { file }, FIX);
  if (schemaVersion > NEWEST_VERSION) {
    const problem = say`version ${schemaVersion} is newer than the ${NEWEST_VERSION} that this liftgate reads.`;
    throw faultAt({ file, path: ['schemaVersion'] }, say`${problem} Upgrade liftgate.`);
  }
  const record = check(Schema.RunRecord, value, { file }, FIX);
  const header = { id: record.runId, commit: record.git?.sha, startedAt: record.startedAt };
  const run: Reading = {
    ...newReading({ ...averaged(), partialCredit: true }, header),
    stopsAtFailure: true,
    incomplete: incompleteness(file, record.status, record.errors),
    restriction: restrictionOf(record.profile),
  };
  record.evals.forEach((stored, index) => {
    const place = { file, path: ['evals', index] };
    readEval(run, check(Schema.StoredEval, stored, place, FIX), place, options);
  });
  for (const family of record.families) {
    const evaluation = run.evals.get(family.id);
    if (evaluation) applyPooledResults(evaluation, family);
  }
  for (const evaluation of run.evals.values()) {
    restoreLostMinLift(evaluation);
    addSelectors(evaluation, schemaVersion);
  }
  const declared = record.summary?.trials ?? record.summary?.attempts;
  if (run.incomplete.length === 0) requireAttempts(run, file, declared);
  return run;
}
