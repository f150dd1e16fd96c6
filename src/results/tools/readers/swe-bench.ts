import * as v from 'valibot';
import { countOf, say } from '../../../model/message.js';
import { lastStep } from '../../../model/names.js';
import { caseIn, cellIn, evalIn, newReading, type Reading } from '../../../model/reading.js';
import { type Outcome, UNNAMED } from '../../../model/run.js';
import { requireAttempts } from '../../reader.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { reasonIn, sumOfKnown } from '../../values.js';

const Report = v.object({
  resolved_instances: optional.number,
  unresolved_instances: optional.number,
  empty_patch_instances: optional.number,
  resolved_ids: v.array(Name),
  unresolved_ids: v.array(Name),
  empty_patch_ids: optional.list(Name),
  error_ids: optional.list(Name),
  infra_failure_ids: v.nullish(v.array(Name)),
  incomplete_ids: optional.list(Name),
  failure_reasons: optional.record(v.unknown()),
});

export function read({ file, value }: JsonDocument): Reading {
  const report = check(Report, value, { file }, rewriteWith('SWE-bench'));
  const run = newReading();
  // The file is called `<model>.<run id>.json`.
  const model = /^(.+)\.[^.]+\.json$/i.exec(lastStep(file))?.[1];
  const cell = cellIn(evalIn(run, 'SWE-bench'), { arm: UNNAMED, harness: model ?? UNNAMED });

  // The lists overlap, and the first that holds an instance decides.
  const lists: [string[], Outcome, string?][] = [
    [report.resolved_ids, 'pass'],
    [report.infra_failure_ids ?? [], 'error', 'the infrastructure failed'],
    [report.empty_patch_ids, 'fail', 'the patch was empty'],
    [report.unresolved_ids, 'fail', 'the tests did not pass'],
    // If the report lists infrastructure failures apart, its other errors are the patch's fault.
    [report.error_ids, report.infra_failure_ids ? 'fail' : 'error', 'the patch could not be evaluated'],
  ];
  for (const [ids, outcome, usual] of lists) {
    for (const id of ids) {
      if (cell.cases.has(id)) continue;
      const reason = reasonIn(report.failure_reasons?.[id]) ?? usual;
      const ofCase = caseIn(cell, id, { tags: [['repository', id.replace(/-\d+$/, '')]] });
      cell.attempts.push({ case: ofCase, outcome, reason });
    }
  }

  const evaluated = sumOfKnown([report.resolved_instances, report.unresolved_instances]) ?? 0;
  requireAttempts(run, file, Math.max(report.empty_patch_instances ?? 0, evaluated), 'instances');
  if (cell.attempts.some(({ outcome }) => outcome === 'error')) {
    run.notes.push(say`SWE-bench's published rate counts its errors as failures. Here they are left out of the rates.`);
  }
  if (report.incomplete_ids.length > 0) {
    run.notes.push(
      say`${countOf(report.incomplete_ids.length, 'instance')} of the dataset had no prediction, as in any run on a subset.`,
    );
  }
  return run;
}
