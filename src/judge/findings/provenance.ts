import { type Finding, finding } from '../../model/finding.js';
import type { TrailEntry } from '../../model/hosting/verdict-trail.js';
import { countOf, say } from '../../model/message.js';
import type { Report } from '../../report/types/report.js';

export function fromAFork(): Finding {
  const message = say`These results came from a fork, whose code could have written anything. Review its changes to the evals and workflows.`;
  return finding('caution', 'fork', message);
}

/** `earlier` are this pull request's earlier verdicts. */
export function luckOnRerun({ outcome }: Report, commit: string | undefined, earlier: TrailEntry[]): Finding[] {
  const reds = earlier.filter((entry) => entry.commit === commit && entry.outcome !== 'pass').length;
  if (outcome !== 'pass' || reds === 0) return [];
  const message = say`This same commit went red ${reds === 1 ? say`once` : countOf(reds, 'time')} before it went green. A pass on a re-run may be luck: raise the number of runs instead.`;
  return [finding('caution', 'green-on-rerun', message, { figures: { reds } })];
}
