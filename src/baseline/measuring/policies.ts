// How this change's policy differs from the base's.

import type { Policy } from '../../config/policy.js';
import { talliesByPlace } from '../../model/cells.js';
import { say } from '../../model/message.js';
import { type EvalChange, evalChange, type PreparedEvidence } from '../../model/prepared.js';
import type { CaseTally } from '../../model/run.js';
import { counted } from '../../model/tally.js';
import { whereTheyDiffer } from '../../report/text/difference.js';

/** Each setting's value as text, by its name and the evals that it is for. */
function valuesIn({ layers }: Policy): Map<string, { name: string; match?: string; value: string }> {
  const entries = layers.flatMap(({ settings, match, required }) =>
    Object.entries({ ...settings, required }).flatMap(([name, value]) =>
      value === undefined ? [] : [{ name, match, value: JSON.stringify(value) }],
    ),
  );
  // Later layers win, but for lists, which add up.
  const all = new Map<string, (typeof entries)[number]>();
  for (const entry of entries) {
    const key = `${entry.name}\0${entry.match}`;
    const earlier = entry.value.startsWith('[') || entry.name === 'scores' ? all.get(key)?.value : undefined;
    all.set(key, { ...entry, value: `${earlier ?? ''}${entry.value}` });
  }
  return all;
}

export function policyDifferences(own: Policy, base: Policy): EvalChange[] {
  const [now, before] = [valuesIn(own), valuesIn(base)];
  return [...new Map([...before, ...now])].flatMap(([key, { name, match }]) => {
    const values = whereTheyDiffer(before.get(key)?.value ?? '', now.get(key)?.value ?? '');
    if (before.get(key)?.value === now.get(key)?.value) return [];
    const shown = (value: string) => (value ? say`${value}` : say`not set`);
    const what = match === undefined ? say`${name}` : say`${name} for ${match}`;
    return [evalChange(what, shown(values[0]), shown(values[1]))];
  });
}

function hasFallen(head: CaseTally, base: CaseTally | undefined): boolean {
  return base !== undefined && head.score / counted(head) < base.score / counted(base);
}

/** The cases that fell, and that are judged under the base's policy but not under this one. */
export function hiddenFalls(own: PreparedEvidence, { run, base }: PreparedEvidence): string[] {
  if (own.quarantine.cases.length === 0) return [];
  const judged = talliesByPlace(own.run);
  const before = base && 'run' in base ? talliesByPlace(base.run) : undefined;
  const hidden = [...talliesByPlace(run)].filter(
    ([place, tally]) => !judged.has(place) && hasFallen(tally, before?.get(place)),
  );
  return [...new Set(hidden.map(([, tally]) => tally.case.label || tally.case.evalName))];
}
