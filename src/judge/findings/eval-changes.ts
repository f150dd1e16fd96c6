// Changes to the evals themselves: to their grading, their checks and scores, their cases or their policy.

import { isRemoved } from '../../baseline/account.js';
import { settingIn } from '../../config/policy.js';
import { type Finding, finding } from '../../model/finding.js';
import { countOf, joined, listOf, say, trusted } from '../../model/message.js';
import { type EvalChange, evalChange, type LostMeasure, type MeasureChanges } from '../../model/prepared.js';
import { baseRunOf } from '../../model/run.js';
import { type Coverage, cellsOfBase, countCases, entriesOf, namesOfCases } from '../coverage.js';
import type { Finder, Judgement } from '../judge.js';

const CHANGES_THE_EVALS = say`this pull request changes the evals`;

const nameOf = ({ kind, name }: LostMeasure) => say`${trusted(kind)} ${name}`;

function lostMeasures({ lost, added }: MeasureChanges, coverages: Coverage[]): Finding {
  const lacking = entriesOf(cellsOfBase(coverages)).filter(({ base }) =>
    lost.some(({ name }) => base?.lost?.includes(name)),
  );
  const which = lacking.length > 0 ? say` (${namesOfCases(lacking)})` : say``;
  const names = lost.map(nameOf);
  const cases = lost.reduce((most, measure) => Math.max(most, measure.cases), 0);
  const [upTo, are] = lost.length > 1 ? [say`up to `, say`are`] : [say``, say`is`];
  const partly = lost.every(({ isEverywhere }) => isEverywhere) ? say`` : say` in every case`;
  const rename = added.length > 0 ? say` If it was renamed to ${listOf(added, 3)}, the two were not compared.` : say``;
  const message = say`The base had ${listOf(names)}, which ${upTo}${countOf(cases, 'case now lacks', 'cases now lack')}${which}, so no drop could show there.${rename} Restore it, or check that this is meant.`;
  const brief = say`${listOf(names, 1)} ${are} no longer measured${partly}`;
  return finding('doubt', 'measure-lost', message, { brief });
}

export const changedMeasures: Finder = ({ evidence: { measureChanges: measuring }, coverages }) => {
  const { grading, lost, retyped, added } = measuring;
  const findings: Finding[] = [];
  if (grading.length > 0) {
    const regraded = entriesOf(cellsOfBase(coverages)).filter(({ base }) => base?.regraded);
    const whose = regraded.length > 0 ? say` of ${namesOfCases(regraded)}` : say``;
    const message = say`The grading${whose} is not the base's, so a gain may be the new grading's, and a drop may be hidden. Review what changed.`;
    findings.push(finding('doubt', 'grading-changed', message, { brief: CHANGES_THE_EVALS }));
  }
  if (lost.length > 0) findings.push(lostMeasures(measuring, coverages));
  if (retyped.length > 0) {
    const message = say`${listOf(retyped)} is a check in one run and a score in the other. A pass was compared as the best score, and a fail as the worst. Check that they measure the same thing.`;
    findings.push(finding('doubt', 'measure-retyped', message, { brief: CHANGES_THE_EVALS }));
  }
  if (added.length > 0) {
    const brief = say`New checks and scores`;
    const message = say`${brief}: ${listOf(added, 10)}`;
    findings.push(finding('change', 'new-measures', message, { brief, section: 'folded-changes' }));
  }
  return findings;
};

function needsItsOwnPolicy({ evidence, outcome }: Judgement): boolean {
  return outcome === 'pass' && evidence.underBasePolicy?.blocks === true;
}

/** A changed policy counts as looser only if the change matters to this run. */
function loosensPolicy(judgement: Judgement): boolean {
  return needsItsOwnPolicy(judgement) || Boolean(judgement.evidence.underBasePolicy?.hiddenFalls.length);
}

export const changedPolicy: Finder = (judgement) => {
  const { underBasePolicy } = judgement.evidence;
  if (!underBasePolicy) return [];
  const { differences, hiddenFalls } = underBasePolicy;
  const settings = listOf(differences.map(({ shown }) => shown.what));
  const loosened = say`This run would be blocked under the base's policy file, and passes only under its own. Review what differs: ${settings}.`;
  const changed = needsItsOwnPolicy(judgement)
    ? finding('doubt', 'policy-loosened', loosened, { brief: say`it passes only under its own policy` })
    : finding('note', 'policy-changed', say`The policy file differs from the base's: ${settings}.`);
  if (hiddenFalls.length === 0) return [changed];
  const hidden = say`${listOf(hiddenFalls)} fell, and is quarantined by this same change. Check that it is flaky, and not broken.`;
  const brief = say`it quarantines ${countOf(hiddenFalls.length, 'case')} that fell`;
  return [changed, finding('doubt', 'falls-quarantined', hidden, { brief })];
};

/** The rows of the table of what changed. */
export function evalChangesIn(judgement: Judgement): EvalChange[] | undefined {
  const { measureChanges: measuring, underBasePolicy } = judgement.evidence;
  if (!underBasePolicy && !baseRunOf(judgement.evidence)) return undefined;
  const alreadyListed = new Set(measuring.grading.filter(({ after }) => after === 'removed').map(({ what }) => what));
  const lost = measuring.lost
    .filter(({ name }) => !alreadyListed.has(`check ${name}`))
    .map((measure) =>
      evalChange(nameOf(measure), measure.kind === 'check' ? say`checked` : say`scored`, say`removed`, measure.cases),
    );
  const settings = underBasePolicy && loosensPolicy(judgement) ? underBasePolicy.differences : [];
  return [...measuring.grading, ...lost, ...settings];
}

/** Applies `fail-on-eval-change`. It is a finder because a looser policy is known only once the rules have run. */
export function blockedEvalChanges(judgement: Judgement): Finding[] {
  const { policy, evidence, coverages } = judgement;
  if (!settingIn(policy.layers, 'failOnEvalChange')?.value && !evidence.underBasePolicy?.failOnEvalChange) return [];
  const { grading, retyped, lost } = evidence.measureChanges;
  const takenOut = entriesOf(cellsOfBase(coverages)).filter((entry) => isRemoved(entry) || entry.fate === 'edited');
  const cases = countCases(takenOut);
  const reasons = [
    grading.length + retyped.length > 0 && say`alters the grading`,
    lost.length > 0 && say`loses a measure`,
    cases > 0 && say`takes ${countOf(cases, 'case')} out of the comparison (${namesOfCases(takenOut)})`,
    loosensPolicy(judgement) && say`loosens the policy`,
  ].filter((reason) => reason !== false);
  if (reasons.length === 0) return [];
  const message = say`It ${joined(reasons, ', and ')}, which \`fail-on-eval-change\` blocks.`;
  const next = say`Restore what changed. If it is meant, a maintainer can accept it, under \`allow-accept\`.`;
  return [
    finding('breach', 'evals-changed', message, { headline: CHANGES_THE_EVALS, section: 'problems' }),
    finding('advice', 'next-step', next, { section: 'next-step' }),
  ];
}
