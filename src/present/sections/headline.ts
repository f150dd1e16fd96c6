import { ofSeverity } from '../../model/finding.js';
import { countOf, type Message, ours, say } from '../../model/message.js';
import type { Report } from '../../model/report.js';
import { type Block, lineOf, type Mark, separated } from '../blocks.js';

function whatHappened({ outcome, totals, badInput, evals, findings }: Report): Message {
  const named =
    outcome === 'fail' ? undefined : ofSeverity(findings, outcome === 'pass' ? 'doubt' : 'problem')[0]?.brief;
  if (named) return named;
  const { gating, passed, untested, failed, errored, skipped } = totals;
  const ofGating = say`of ${countOf(gating, 'gating cell')}`;
  if (outcome === 'fail') return say`${failed} ${ofGating} failed`;
  if (badInput) return say`the evals could not be judged`;
  if (outcome === 'error')
    return errored > 0 ? say`${errored} ${ofGating} could not be judged` : say`this run cannot be judged as it is`;
  if (passed > untested)
    return say`${passed} ${ofGating} passed${skipped > 0 ? say`, and the rest were skipped` : say``}`;
  if (passed > 0) return say`no rule had anything to compare`;
  if (evals.length === 0) return say`there are no results, which \`allow-empty\` allows`;
  return gating > 0
    ? say`every gating cell was skipped, which \`allow-empty\` allows`
    : say`these results are for information only`;
}

function standing({ outcome, blocking, totals, findings, accepted }: Report): [Mark, string] {
  if (accepted) return ['warning', 'Accepted'];
  if (outcome === 'pass' && ofSeverity(findings, 'doubt').length > 0) return ['warning', 'Passes, with a doubt'];
  if (outcome !== 'pass') return [outcome, blocking ? 'Blocked' : 'Would block, but only reports'];
  return totals.passed > totals.untested ? ['pass', 'Clear to merge'] : ['info', 'Nothing gated'];
}

/** The verdict in one sentence. */
export function verdictLine(report: Report): Message {
  return say`${ours(standing(report)[1])}: ${whatHappened(report)}`;
}

export function headline(report: Report): Block[] {
  const { outcome, totals } = report;
  const counts: [number, string][] = [
    [outcome === 'fail' ? totals.errored : 0, 'could not be judged'],
    [totals.helped, 'helped'],
    [totals.worse, 'made it worse'],
    [totals.unsure, "can't tell yet"],
    [totals.alike, 'passed alike'],
    [totals.skipped, 'skipped'],
  ];
  const tally = separated(
    counts.map(([count, word]) => (count > 0 ? say`${count} ${ours(word)}`.parts : [])),
    ' · ',
  );
  const heading: Block = {
    kind: 'heading',
    line: [{ mark: standing(report)[0] }, ' ', ...lineOf(verdictLine(report))],
  };
  return tally.length > 0 ? [heading, { kind: 'paragraph', line: tally }] : [heading];
}
