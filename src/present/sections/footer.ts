import { countOf, listOf, type Message, say } from '../../model/message.js';
import type { Report } from '../../model/report.js';
import type { TrailEntry } from '../../model/verdict-trail.js';
import { type Block, type Line, separated } from '../blocks.js';

/** Where a report is shown, which the results cannot be trusted to say. */
export interface Setting {
  commit?: string;
  runUrl?: string;
  fromFork?: boolean;
  /** This pull request's earlier verdicts, oldest first. */
  earlier?: TrailEntry[];
}

const SHOWN_VERDICTS = 5;

export function provenanceWarnings({ outcome }: Report, { commit, fromFork, earlier = [] }: Setting): Message[] {
  const warnings: Message[] = [];
  if (fromFork)
    warnings.push(
      say`These results came from a fork, whose code could have written anything. Review its changes to the evals and workflows.`,
    );
  const reds = earlier.filter((entry) => entry.commit === commit && entry.outcome !== 'pass').length;
  if (outcome === 'pass' && reds > 0) {
    warnings.push(
      say`This same commit went red ${reds === 1 ? say`once` : countOf(reds, 'time')} before it went green. A pass on a re-run may be luck: raise the number of runs instead.`,
    );
  }
  return warnings;
}

export function footer(report: Report, setting: Setting): Block[] {
  const { runUrl, earlier = [], commit = report.commit } = setting;
  const trail = earlier
    .slice(-SHOWN_VERDICTS)
    .reverse()
    .map(({ commit: sha, outcome }): Line => [{ code: sha.slice(0, 7) }, ` ${outcome}`]);
  const facts = separated(
    [
      ['liftgate'],
      commit ? say`commit ${commit.slice(0, 7)}`.parts : [],
      report.policyFrom.length > 0 ? say`policy from ${listOf(report.policyFrom, 3)}`.parts : [],
      trail.length > 0 ? ['earlier, newest first: ', ...separated(trail, ', ')] : [],
      runUrl ? [{ link: 'full report', url: runUrl }] : [],
    ],
    ' · ',
  );
  return [{ kind: 'small', line: facts }];
}
