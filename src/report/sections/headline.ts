import { ofSeverity } from '../../model/finding.js';
import { countOf, distinct, joined, type Message, say, trusted } from '../../model/message.js';
import { type Block, lineOf, type Mark } from '../blocks.js';
import { decimalsFor, fixed, gateText, percent, settingShare } from '../text/figures.js';
import { evalName } from '../text/subjects.js';
import { cellsIn, type Report } from '../types/report.js';
import type { SuiteReport } from '../types/suite.js';
import type { JobContext } from './footer.js';
import { type Claim, claimOf, liftClaim } from './lift-claim.js';

/** A drop that was found comes before a limit that was missed. `claim` has named the cells that it is about. */
function whatFailed({ findings, evals }: Report, claim?: Claim): Message {
  const breaches = findings.filter(({ blocks }) => blocks === 'fail');
  const regressions = breaches.flatMap(({ code, brief }) => (code === 'regression' && brief) || []);
  const broken = distinct(breaches.flatMap(({ headline }) => headline ?? []));
  const rules = breaches.every(({ rule }) => rule) ? distinct(breaches.flatMap(({ rule }) => rule ?? [])) : [];
  const named = rules.length > 0 && rules.length <= 2 ? rules : undefined;
  const [only, another] = claim?.about ?? [];
  if (named && !another && only?.reasons.length === breaches.length) return say`it fails ${joined(named, ' and ')}`;
  const blocked = claim?.about.filter(({ reasons }) => reasons.length > 0).length;
  if (named && another && blocked)
    return say`${blocked} of the ${claim?.about.length ?? 0} ${trusted(blocked === 1 ? 'fails' : 'fail')} ${joined(named, ' or ')}`;
  const failed = evals.filter(({ outcome }) => outcome === 'fail').length;
  if (regressions.length === 0 && failed > 1 && broken.length > 1)
    return say`${failed} of ${countOf(evals.length, 'eval')} ${named ? say`fail ${joined(named, ' or ')}` : say`failed`}`;
  const [first = say`a rule was broken`, ...others] = [...regressions, ...broken];
  return others.length > 0 ? say`${first}, and ${others.length} more` : first;
}

/** The lift comes first, unless the run fails for a regression, which says the same of a smaller part. */
function whyBlocked(report: Report, claim: Claim | undefined): Message {
  if (report.outcome === 'error') return whatErrored(report);
  if (!claim || report.regressions.some(({ blocking }) => blocking)) return whatFailed(report);
  return say`${claim.inBrackets}${claim.about.length > 1 ? say`.` : claim.isGood ? say`, but` : say`, and`} ${whatFailed(report, claim)}`;
}

/** A green heading for a run with lifts: the claim, and the rule that lets it through. */
function liftPassed({ text, isGood, about }: Claim, scanned: boolean): Message {
  const rules = about.flatMap(({ rule }) => rule ?? []);
  const [bar, otherBar] = new Set(rules.flatMap(({ minLift }) => minLift ?? []));
  const [gate] = rules.map((rule) => rule.gate).filter((each) => each !== 'lift-only');
  if (bar !== undefined) {
    const rule = otherBar === undefined ? trusted(`\`minLift: ${settingShare(bar)}\``) : say`\`minLift\``;
    const isEach = about.length > 1 || about.some(({ pooled, gating }) => pooled && !gating);
    return isGood
      ? say`${text}, ${isEach ? say`and each` : say`which`} clears ${rule}`
      : say`Clears ${rule}, though ${text}`;
  }
  const passes = scanned
    ? say`No regression found`
    : gate
      ? trusted(`Passes \`${gateText(gate)}\``)
      : say`Clear to merge`;
  return isGood && gate && !scanned
    ? say`${text}, and passes \`${trusted(gateText(gate))}\``
    : say`${passes}${isGood ? say`, and` : say`, but`} ${text}`;
}

function whatErrored({ findings, evals, badInput }: Report): Message {
  if (badInput) return say`the evals could not be judged`;
  const problem = ofSeverity(findings, 'problem').find(({ brief }) => brief)?.brief;
  const [first, ...others] = evals.filter(({ outcome }) => outcome === 'error');
  if (problem || !first) return problem ?? say`this run cannot be judged as it is`;
  if (others.length > 0) return say`${others.length + 1} of ${countOf(evals.length, 'eval')} could not be judged`;
  const cell = first.cells.find(({ reasons }) => reasons.length > 0);
  const why = ofSeverity(findings, 'breach').find(({ subject }) => subject?.eval === first.id)?.brief;
  return say`${cell ? cell.names.inRun : evalName(first)} could not be judged${why ? say` (${why})` : say``}`;
}

function beforeAndAfter(suite: SuiteReport, { baseBranch }: JobContext): Message | undefined {
  const other = baseBranch === undefined ? say`in the base run` : say`on ${baseBranch}`;
  const name = baseBranch === undefined ? say`this run` : say`this PR`;
  if (suite.passRateTested && suite.answer.effect === 'helped') return claimOf(name, suite.answer).text;
  if (suite.passRateTested)
    return say`${trusted(percent(suite.answer.after))} pass, against ${trusted(percent(suite.answer.before))} ${other}`;
  const score = suite.scores.find(({ tested }) => tested) ?? suite.scores[0];
  if (!score) return undefined;
  const shown = (value: number) => trusted(fixed(value, decimalsFor(score.answer.after, score.answer.before)));
  return say`${score.name} averages ${shown(score.answer.after)}, against ${shown(score.answer.before)} ${other}`;
}

/** Says which cases a suite's figures cover, unless that is all that either side has. */
function coveredBy({ cases, allCases, coverage }: SuiteReport, gating: Report['evals']): Message {
  const cells = cellsIn({ evals: gating }).filter((cell) => cell.gating);
  const ids = new Set(cells.flatMap(({ byCase }) => byCase.map(({ caseId }) => caseId)));
  return allCases && coverage === 1 && ids.size <= cases ? say`` : say`, in the ${countOf(cases, 'case')} compared`;
}

function whatPassed({ evals, suites, overall, totals }: Report, context: JobContext): Message {
  const gating = evals.filter(({ outcome, cells }) => outcome === 'pass' && cells.some((cell) => cell.gating));
  const [suite] = suites;
  const figures = suite && beforeAndAfter(suite, context);
  const skipped = totals.skipped > 0 ? say`, and the rest were skipped` : say``;
  if (figures) return say`${figures}${coveredBy(suite, gating)}${skipped}`;
  if (gating.length === 1 && overall?.rate)
    return say`${overall.pass} of ${countOf(overall.counted, 'attempt')} passed${skipped}`;
  return say`${countOf(gating.length, 'eval')} passed${skipped}`;
}

function whyNothingGated({ evals, totals, overall }: Report): Message {
  if (overall?.rate)
    return say`${overall.pass} of ${countOf(overall.counted, 'attempt')} passed, but no result can block`;
  if (overall) return say`${countOf(overall.counted, 'attempt was', 'attempts were')} scored, but no result can block`;
  if (evals.length === 0) return say`there are no results, which \`allow-empty\` allows`;
  return totals.gating > 0
    ? say`every eval was skipped, which \`allow-empty\` allows`
    : say`these results are for information only`;
}

function capitalised(message: Message): Message {
  const [first, ...rest] = message.parts;
  const upper = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
  return typeof first === 'string' ? { text: upper(message.text), parts: [upper(first), ...rest] } : message;
}

function verdictOf(report: Report, context: JobContext): [Mark, Message] {
  const { outcome, blocking, accepted, totals, findings } = report;
  const claim = liftClaim(report, context);
  if (outcome !== 'pass') {
    const what = whyBlocked(report, claim);
    if (accepted) return ['warning', say`Accepted, so it may merge: ${what}`];
    return [outcome, say`${blocking ? say`Blocked` : say`Would block, but only reports`}: ${what}`];
  }
  if (accepted) return ['warning', say`Accepted, so it may merge: nothing was run again`];
  const [doubt, ...doubts] = ofSeverity(findings, 'doubt');
  if (doubt?.code === 'regression' && doubt.brief) return ['warning', say`Not blocked, but ${doubt.brief}`];
  const doubted = doubts.length > 0 ? say`${doubts.length + 1} doubts` : say`a doubt`;
  if (doubt) return ['warning', say`Passes, with ${doubted}: ${doubt.brief ?? say`see below`}`];
  if (totals.passed === totals.untested)
    return ['info', say`Nothing gated: ${claim?.inBrackets ?? whyNothingGated(report)}`];
  const scanned = report.suites.length > 0 && cellsIn(report).some(({ rule }) => rule?.failOnRegression);
  const rise = findings.find(({ code }) => code === 'effort-rose')?.brief;
  const lead = scanned ? say`No regression found` : say`Clear to merge`;
  // The first run's figures would read as the very drop that was cleared.
  if (findings.some(({ code }) => code === 'recheck-cleared'))
    return ['pass', say`${lead}: a drop did not hold when run again`];
  if (claim) return ['pass', capitalised(liftPassed(claim, scanned))];
  return ['pass', rise && report.base ? say`${lead}, but ${rise}` : say`${lead}: ${whatPassed(report, context)}`];
}

/** The verdict in one sentence. */
export function verdictLine(report: Report, context: JobContext = {}): Message {
  return verdictOf(report, context)[1];
}

export function headline(report: Report, context: JobContext): Block {
  const [mark, message] = verdictOf(report, context);
  return { kind: 'heading', line: [{ mark }, ' ', ...lineOf(message)] };
}
