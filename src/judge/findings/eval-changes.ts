// A change to the evals themselves: to their grading, their measures, their cases or their policy.

import { isRemoved } from '../../baseline/account.js';
import { settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import type { FindingCode } from '../../model/finding-codes.js';
import { countOf, joined, listOf, type Message, say, trusted } from '../../model/message.js';
import { type EvalChange, evalChange, type LostMeasure } from '../../model/prepared.js';
import { cellsOfBase, entriesOf } from '../coverage.js';
import type { Judgement } from '../judgement.js';
import type { Finder } from './finder.js';

const CHANGES_THE_EVALS = say`this pull request changes the evals`;

const nameOf = ({ kind, name }: LostMeasure) => say`${trusted(kind)} ${name}`;

export const changedMeasuring: Finder = ({ evidence }) => {
  const { grading, lost, retyped, added } = evidence.measuring;
  const rename = added.length > 0 ? say` If it was renamed to ${listOf(added, 3)}, the two were not compared.` : say``;
  const cases = Math.max(0, ...lost.slice(0, 100).map((measure) => measure.cases));
  const when = (some: unknown[], found: Finding) => (some.length > 0 ? [found] : []);
  const doubt = (code: FindingCode, message: Message, brief: Message) => finding('doubt', code, message, { brief });
  return [
    ...when(
      grading,
      doubt(
        'grading-changed',
        say`The grading is not the base's, so a gain may be the new grading's, and a drop may be hidden. Review what changed.`,
        CHANGES_THE_EVALS,
      ),
    ),
    ...when(
      lost,
      doubt(
        'measure-lost',
        say`The base had ${listOf(lost.map(nameOf))}, which ${lost.length > 1 ? say`up to ` : say``}${countOf(cases, 'case now lacks', 'cases now lack')}, so no drop could show there.${rename} Restore it, or check that this is meant.`,
        say`${listOf(lost.map(nameOf), 1)} ${lost.length > 1 ? say`are` : say`is`} no longer measured${lost.every(({ isEverywhere }) => isEverywhere) ? say`` : say` in every case`}`,
      ),
    ),
    ...when(
      retyped,
      doubt(
        'measure-retyped',
        say`${listOf(retyped)} is a check in one run and a score in the other. A pass was compared as the best score, and a fail as the worst. Check that they measure the same thing.`,
        CHANGES_THE_EVALS,
      ),
    ),
    ...when(
      added,
      finding('change', 'new-measures', say`New checks and scores: ${listOf(added, 10)}`, {
        brief: say`New checks and scores`,
        place: 'folded-changes',
      }),
    ),
  ];
};

export const changedPolicy: Finder = ({ evidence: { underBasePolicy }, outcome }) => {
  if (!underBasePolicy) return [];
  const { differences, blocks, hiddenFalls } = underBasePolicy;
  const settings = listOf(differences.map(({ shown }) => shown.what));
  const loosened = say`This run would be blocked under the base's policy file, and passes only under its own. Review what differs: ${settings}.`;
  const hidden = say`${listOf(hiddenFalls)} fell, and is quarantined by this same change. Check that it is flaky, and not broken.`;
  return [
    blocks && outcome === 'pass'
      ? finding('doubt', 'policy-loosened', loosened, { brief: say`it passes only under its own policy` })
      : finding('note', 'policy-changed', say`The policy file differs from the base's: ${settings}.`),
    ...(hiddenFalls.length > 0
      ? [
          finding('doubt', 'falls-quarantined', hidden, {
            brief: say`it quarantines ${countOf(hiddenFalls.length, 'case')} that fell`,
          }),
        ]
      : []),
  ];
};

const ABOUT_THE_POLICY: FindingCode[] = ['policy-loosened', 'falls-quarantined'];

/** Errors are left out, because nobody chose them. */
function casesTakenOut({ coverages }: Judgement): number {
  const taken = entriesOf(cellsOfBase(coverages)).filter((entry) => isRemoved(entry) || entry.fate === 'edited');
  return new Set(taken.map((entry) => entry.case.id)).size;
}

/** The rows of the table of what changed. */
export function evalChangesIn({ evidence }: Judgement, findings: Finding[]): EvalChange[] | undefined {
  const { measuring, underBasePolicy, base } = evidence;
  if (!underBasePolicy && !(base && 'run' in base)) return undefined;
  const told = new Set(measuring.grading.filter(({ after }) => after === 'removed').map(({ what }) => what));
  const lost = measuring.lost
    .filter(({ name }) => !told.has(`check ${name}`))
    .map((measure) =>
      evalChange(nameOf(measure), measure.kind === 'check' ? say`checked` : say`scored`, say`removed`, measure.cases),
    );
  const mattered = findings.some(({ code }) => ABOUT_THE_POLICY.includes(code));
  return [...measuring.grading, ...lost, ...((mattered && underBasePolicy?.differences) || [])];
}

/** What `fail-on-eval-change` makes of the other findings. */
export function blockedEvalChanges(judgement: Judgement, findings: Finding[]): Finding[] {
  const { policy, evidence } = judgement;
  if (!settingIn(policy.layers, 'failOnEvalChange')?.value && !evidence.underBasePolicy?.failOnEvalChange) return [];
  const has = (...codes: FindingCode[]) => findings.some(({ code }) => codes.includes(code));
  const removed = casesTakenOut(judgement);
  const reasons = [
    has('grading-changed', 'measure-retyped') && say`alters the grading`,
    has('measure-lost') && say`loses a measure`,
    removed > 0 && say`takes ${countOf(removed, 'case')} out of the comparison`,
    has(...ABOUT_THE_POLICY) && say`loosens the policy`,
  ].filter((reason) => reason !== false);
  if (reasons.length === 0) return [];
  const message = say`It ${joined(reasons, ', and ')}, which \`fail-on-eval-change\` blocks.`;
  const next = say`Restore what changed. If it is meant, a maintainer can accept it, under \`allow-accept\`.`;
  return [
    finding('breach', 'evals-changed', message, { headline: CHANGES_THE_EVALS, place: 'problems' }),
    finding('advice', 'next-step', next, { place: 'next-step' }),
  ];
}
