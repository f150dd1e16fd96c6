import { isChosen } from '../config/case-choice.js';
import { layersFor, type Policy, type PolicyLayer } from '../config/policy.js';
import type { Values } from '../config/settings.js';
import { cellsOf, scoreWithoutThreshold } from '../model/cells.js';
import { mapValues } from '../model/collections.js';
import { type Finding, finding } from '../model/finding.js';
import { listOf, say, trusted } from '../model/message.js';
import type { QuarantinedCase } from '../model/prepared.js';
import type { Case, CaseTally, Eval, Run } from '../model/run.js';
import { passesOf, totalOf } from '../model/tally.js';
import { passes } from '../report/text/figures.js';

type Entry = Values['quarantine'][number];

interface Quarantine {
  /** Without the quarantined cases. */
  run: Run;
  cases: QuarantinedCase[];
  findings: Finding[];
}

/** Takes the eval's names from the head, because an earlier run may have had others. */
function entriesMatching(entries: Entry[], { id, title }: Eval, ofCase: Case): Entry[] {
  const underEachName = [...new Set([id, title])].map((evalName) => ({ case: { ...ofCase, evalName } }));
  return entries.filter((entry) => underEachName.some((named) => isChosen(entry, named)));
}

function findingOn(entry: Entry, tallies: CaseTally[], onlyScored: boolean, today: string): Finding {
  const { until, reason } = entry;
  const inEval = entry.eval === undefined ? say`` : say` in ${entry.eval}`;
  if (tallies.length === 0) {
    const message = say`The quarantine of ${entry.case}${inEval} matches no case. Correct it, or remove it.`;
    return finding('warning', 'quarantine-matches-nothing', message);
  }
  const names = listOf([...new Set(tallies.map((tally) => tally.case.label || entry.case))], 3);
  const passed = onlyScored ? say`` : say` (${trusted(passes(passesOf(totalOf(tallies))))} passed)`;
  if (until !== undefined && until < today) {
    const message = say`The quarantine of ${names}${inEval} ended on ${trusted(until)}, so it gates again${passed}. Remove the entry, or move its \`until\`.`;
    return finding('caution', 'quarantine-ended', message, { figures: entry });
  }
  const end = until === undefined ? say`with no end date` : say`until ${trusted(until)}`;
  const message = say`Quarantined ${end}, and so not judged: ${names}${inEval}${passed}${reason ? say`: ${reason}` : say``}.`;
  return finding('caution', 'quarantined', message, { figures: entry });
}

/** Removes the quarantined cases from a run. An earlier run's cases are matched by their names in `head`. */
export function quarantined(run: Run, policy: Policy, today: string, head = run): Quarantine {
  const entriesIn = (layers: PolicyLayer[]) => layers.flatMap(({ settings }) => settings.quarantine ?? []);
  const matched = new Map(entriesIn(policy.layers).map((entry): [Entry, CaseTally[]] => [entry, []]));
  if (matched.size === 0) return { run, cases: [], findings: [] };
  const cases = new Map<string, QuarantinedCase>();
  const evals = mapValues(run.evals, (evaluation, id) => {
    const entries = entriesIn(layersFor(policy, id));
    const inHead = head.evals.get(id) ?? evaluation;
    const isJudged = (identity: string, tally: CaseTally) => {
      const ofCase = (inHead.cells.get(identity)?.cases.get(tally.case.key) ?? tally).case;
      const matching = entriesMatching(entries, inHead, ofCase);
      for (const entry of matching) matched.get(entry)?.push(tally);
      const inForce = matching.find(({ until = today }) => until >= today);
      if (!inForce) return true;
      const otherCells = cases.get(ofCase.id);
      const counts = totalOf(otherCells ? [otherCells, tally] : [tally]);
      cases.set(ofCase.id, { ...inForce, eval: id, case: ofCase.label, ...counts });
      return false;
    };
    const cells = mapValues(evaluation.cells, (cell, identity) => ({
      ...cell,
      cases: new Map([...cell.cases].filter(([, tally]) => isJudged(identity, tally))),
    }));
    return { ...evaluation, cells };
  });
  const onlyScored = cellsOf(run).every((cell) => scoreWithoutThreshold(cell));
  return {
    run: { ...run, evals },
    cases: [...cases.values()],
    findings: [...matched].map(([entry, tallies]) => findingOn(entry, tallies, onlyScored, today)),
  };
}
