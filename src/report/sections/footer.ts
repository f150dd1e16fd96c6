import type { TrailEntry } from '../../model/hosting.js';
import { countOf, joined, listOf, type Message, say } from '../../model/message.js';
import { type Block, type Line, lineOf, separated } from '../blocks.js';
import type { Report } from '../types/report.js';
import { atMost } from './remarks.js';

/** Where a report is shown, which the results cannot be trusted to say. */
export interface JobContext {
  commit?: string;
  runUrl?: string;
  /** Where the workflow keeps the HTML report. */
  pageUrl?: string;
  /** Set on a pull request. */
  baseBranch?: string;
  /** This pull request's earlier verdicts, oldest first. */
  earlier?: TrailEntry[];
}

const SHOWN_VERDICTS = 5;

const HOUR = 3_600_000;

function age(ms: number): Message {
  if (ms < HOUR) return say`under an hour old`;
  return say`${ms < 48 * HOUR ? countOf(Math.floor(ms / HOUR), 'hour') : countOf(Math.floor(ms / (24 * HOUR)), 'day')} old`;
}

function baseLine({ base }: Report): Line {
  if (!base?.commit) return [];
  const facts = [
    say`commit ${base.commit.slice(0, 7)}`,
    ...(base.behind ? [say`${countOf(base.behind, 'commit')} behind`] : []),
    ...(base.ageMs === undefined ? [] : [age(base.ageMs)]),
  ];
  return say`base run (${listOf(facts)})`.parts;
}

export function footer(report: Report, context: JobContext): Block[] {
  const { runUrl, pageUrl, earlier = [], commit = report.commit } = context;
  const trail = earlier
    .slice(-SHOWN_VERDICTS)
    .reverse()
    .map(({ commit: sha, outcome }): Line => [{ code: sha.slice(0, 7) }, ` ${outcome}`]);
  const facts = separated(
    [
      ['liftgate'],
      commit ? say`commit ${commit.slice(0, 7)}`.parts : [],
      baseLine(report),
      report.rulesInForce.length > 0 ? lineOf(say`held to ${joined(atMost(report.rulesInForce, 3), '; ')}`) : [],
      trail.length > 0 ? ['earlier, newest first: ', ...separated(trail, ', ')] : [],
      runUrl ? [{ link: 'full report', url: runUrl }] : [],
    ],
    ' · ',
  );
  const small: Block = { kind: 'small', line: facts };
  if (!pageUrl) return [small];
  const line = ['The ', { link: 'HTML report', url: pageUrl }, ' shows what the model said in each case.'];
  return [{ kind: 'paragraph', line }, small];
}
