import { passesOf } from '../compare/lift.js';
import { addedIn, layersFor, type Policy } from '../config/policy.js';
import type { Values } from '../config/settings.js';
import { mapValues } from '../model/collections.js';
import { type Finding, finding } from '../model/finding.js';
import { listOf, say, trusted } from '../model/message.js';
import { matches } from '../model/names.js';
import type { Case, CaseTally, Eval, Run } from '../model/run.js';
import type { QuarantinedCase } from '../model/suite.js';
import { totalOf } from '../model/tally.js';
import { passes } from '../wording/figures.js';

type Entry = Values['quarantine'][number];

export interface Quarantine {
  /** Without the quarantined cases. */
  run: Run;
  cases: QuarantinedCase[];
  findings: Finding[];
}

/** An eval that names no cases is its own one case. */
function covers(entry: Entry, { id, title }: Eval, { key, label }: Case): boolean {
  return (key === '' ? [id, title] : [label, key]).some((name) => matches(entry.case, name));
}

function findingOn(entry: Entry, tallies: CaseTally[], today: string): Finding {
  const { until, reason } = entry;
  if (tallies.length === 0) {
    return finding(
      'warning',
      'quarantine-matches-nothing',
      say`The quarantine of ${entry.case} matches no case. Correct it, or remove it.`,
    );
  }
  const names = listOf([...new Set(tallies.map((tally) => tally.case.label || entry.case))], 3);
  const passed = trusted(passes(passesOf(totalOf(tallies))));
  if (until !== undefined && until < today) {
    const message = say`The quarantine of ${names} ended on ${trusted(until)}, so it gates again (${passed} passed). Remove the entry, or move its \`until\`.`;
    return finding('caution', 'quarantine-ended', message, { figures: entry });
  }
  const [end, why] = [
    until === undefined ? say`with no end date` : say`until ${trusted(until)}`,
    reason ? say`: ${reason}` : say``,
  ];
  return finding(
    'caution',
    'quarantined',
    say`Quarantined ${end}, and so not judged: ${names} (${passed} passed)${why}.`,
    { figures: entry },
  );
}

/** Sets aside the cases that the policy has in quarantine. A base run's cases go by their names in `current`. */
export function quarantined(run: Run, policy: Policy, today: string, current = run): Quarantine {
  const caught = new Map<Entry, CaseTally[]>(
    addedIn(policy.layers, ({ quarantine }) => quarantine).map(({ value }) => [value, []]),
  );
  if (caught.size === 0) return { run, cases: [], findings: [] };
  const cases = new Map<string, QuarantinedCase>();
  const evals = mapValues(run.evals, (evaluation, id) => {
    const entries = addedIn(layersFor(policy, id), ({ quarantine }) => quarantine).map(({ value }) => value);
    const named = current.evals.get(id) ?? evaluation;
    const gatesIn =
      (identity: string) =>
      ([key, tally]: [string, CaseTally]) => {
        const ofCase = (named.cells.get(identity)?.cases.get(key) ?? tally).case;
        const covering = entries.filter((entry) => covers(entry, named, ofCase));
        for (const entry of covering) caught.get(entry)?.push(tally);
        const held = covering.find(({ until = today }) => until >= today);
        if (!held) return true;
        const earlier = cases.get(`${id}\0${key}`);
        cases.set(`${id}\0${key}`, {
          ...held,
          eval: id,
          case: tally.case.label,
          ...totalOf(earlier ? [earlier, tally] : [tally]),
        });
        return false;
      };
    return {
      ...evaluation,
      cells: mapValues(evaluation.cells, (cell, identity) => ({
        ...cell,
        cases: new Map([...cell.cases].filter(gatesIn(identity))),
      })),
    };
  });
  return {
    run: { ...run, evals },
    cases: [...cases.values()],
    findings: [...caught].map(([entry, tallies]) => findingOn(entry, tallies, today)),
  };
}
