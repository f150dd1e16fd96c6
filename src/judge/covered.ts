// The last pass over a run's findings, so that no finder needs to know what another said.

import { entryOf } from '../model/collections.js';
import { type Culprit, type Finding, ofSeverity, type Severity } from '../model/finding.js';

/** Strongest first. Any other severity is weaker than these. */
const STRENGTH: Severity[] = ['problem', 'breach', 'doubt', 'warning', 'caution', 'advice'];

const caseKey = ({ cell, head }: Culprit) => `${cell.identity}\0${head.case.id}`;

/** A finding about a check or a score is covered only by one about that same measure. */
function covers(stronger: Culprit, weaker: Culprit): boolean {
  const measure = weaker.check ?? weaker.score;
  return measure === undefined || measure === (stronger.check ?? stronger.score);
}

/** An `error` in a cell adds nothing once that cell has failed. */
function withoutOutranked(findings: Finding[]): Finding[] {
  const failed = new Set(
    findings.flatMap(({ blocks, cells = [] }) => (blocks === 'fail' ? cells.map(({ cell }) => cell) : [])),
  );
  return findings.filter(({ blocks, cells }) => blocks !== 'error' || !cells?.every(({ cell }) => failed.has(cell)));
}

/** Drops or narrows each finding whose cases a stronger one is about. Of two that are as strong, the earlier wins. */
export function withoutCovered(all: Finding[]): Finding[] {
  const findings = withoutOutranked(all);
  const told = new Map<string, Culprit[]>();
  const narrowed = new Map<Finding, Finding[]>();
  for (const found of STRENGTH.flatMap((severity) => ofSeverity(findings, severity))) {
    const { cases = [], narrowedTo } = found;
    const rest = cases.filter((culprit) => !told.get(caseKey(culprit))?.some((other) => covers(other, culprit)));
    if (narrowedTo && rest.length < cases.length) narrowed.set(found, rest.length > 0 ? [narrowedTo(rest)] : []);
    for (const culprit of rest) entryOf(told, caseKey(culprit), (): Culprit[] => []).push(culprit);
  }
  return findings.flatMap((found) => narrowed.get(found) ?? [found]);
}
