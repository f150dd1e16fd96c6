import { type Finding, finding } from '../../model/finding.js';
import { listOf, say } from '../../model/message.js';
import { subjectOf } from '../../scan/drop.js';
import type { RecheckedScan } from './subjects.js';

/** A drop is not cleared by a base that now fails too: its copy may be running this commit's code. It needs no setting. */
export function baseStillPasses({ rechecked }: { rechecked?: RecheckedScan }): { findings: Finding[] } {
  const names = [...(rechecked?.groups ?? []), ...(rechecked?.cases ?? [])]
    .filter(({ result, flagged }) => result.baseFails && flagged)
    .map(({ test, group }) => subjectOf(test, group));
  const message = say`The first run fell in ${listOf(names, 3)}. Run again, the base commit fails those cases too, although its stored run passed them, so nothing is cleared. Either the provider has changed, or the copy of the base runs this commit's code. Check that \`recheck-setup\` installs the base's own, and that the command starts whatever it tests. Then run the evals on the base branch again.`;
  const brief = say`the base commit fails these cases too`;
  return {
    findings: names.length > 0 ? [finding('problem', 'base-fails-too', message, { brief, acceptable: true })] : [],
  };
}
