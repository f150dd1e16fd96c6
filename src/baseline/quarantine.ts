import { caseNames } from '../config/case-choice.js';
import { patternIndex } from '../config/pattern-index.js';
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

/** Finds the entries that match a case, in their order. In an earlier run, the eval may have had another name. */
function entryFinder(entries: Entry[]): (evaluation: Eval, ofCase: Case) => Entry[] {
  const find = patternIndex([...entries.entries()], ([, entry]) => entry.case);
  return ({ id, title }, ofCase) => {
    const names = [id, title].flatMap((evalName) => caseNames({ ...ofCase, evalName }));
    const found = new Set([...new Set(names)].flatMap(find));
    return [...found].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  };
}

function findingOn(entry: Entry, tallies: CaseTally[], onlyScored: boolean, today: string): Finding {
  const { until, reason } = entry;
  if (tallies.length === 0) {
    return finding(
      'warning',
      'quarantine-matches-nothing',
      say`The quarantine of ${entry.case} matches no case. Correct it, or remove it.`,
    );
  }
  const names = listOf([...new Set(tallies.map((tally) => tally.case.label || entry.case))], 3);
  const passed = onlyScored ? say`` : say` (${trusted(passes(passesOf(totalOf(tallies))))} passed)`;
  if (until !== undefined && until < today) {
    const message = say`The quarantine of ${names} ended on ${trusted(until)}, so it gates again${passed}. Remove the entry, or move its \`until\`.`;
    return finding('caution', 'quarantine-ended', message, { figures: entry });
  }
  const [end, why] = [
    until === undefined ? say`with no end date` : say`until ${trusted(until)}`,
    reason ? say`: ${reason}` : say``,
  ];
  return finding('caution', 'quarantined', say`Quarantined ${end}, and so not judged: ${names}${passed}${why}.`, {
    figures: entry,
  });
}

/** Sets aside the cases that the policy has in quarantine. Those of an earlier run go by their names in `head`. */
export function quarantined(run: Run, policy: Policy, today: string, head = run): Quarantine {
  const entriesOf = ({ settings }: PolicyLayer) => settings.quarantine ?? [];
  const layerOf = new Map(policy.layers.flatMap((layer) => entriesOf(layer).map((entry) => [entry, layer])));
  if (layerOf.size === 0) return { run, cases: [], findings: [] };
  const entriesCovering = entryFinder([...layerOf.keys()]);
  const caught = mapValues(layerOf, (): CaseTally[] => []);
  const cases = new Map<string, QuarantinedCase>();
  const evals = mapValues(run.evals, (evaluation, id) => {
    const layers = new Set<PolicyLayer | undefined>(layersFor(policy, id));
    const named = head.evals.get(id) ?? evaluation;
    const isJudged = (identity: string, tally: CaseTally) => {
      const ofCase = (named.cells.get(identity)?.cases.get(tally.case.key) ?? tally).case;
      const covering = entriesCovering(named, ofCase).filter((entry) => layers.has(layerOf.get(entry)));
      for (const entry of covering) caught.get(entry)?.push(tally);
      const held = covering.find(({ until = today }) => until >= today);
      if (!held) return true;
      const earlier = cases.get(ofCase.id);
      cases.set(ofCase.id, { ...held, eval: id, case: ofCase.label, ...totalOf(earlier ? [earlier, tally] : [tally]) });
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
    findings: [...caught].map(([entry, tallies]) => findingOn(entry, tallies, onlyScored, today)),
  };
}
