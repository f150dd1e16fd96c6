import type { FactorEffect } from '../../model/report/report.js';
import { interval, points } from '../../wording/figures.js';
import { type Block, column, type Line, table } from '../blocks.js';

const TIER_ORDER: FactorEffect['tier'][] = ['pooled', 'observed', 'paired', 'controlled', 'not_measured'];

function rowOf({
  eval: id,
  factor,
  tier,
  cell,
  vs,
  points: lift,
  lo,
  hi,
  passVerdict,
  effortVerdict,
}: FactorEffect): Line[] {
  return [
    id === null ? ['all evals'] : [{ code: id }],
    // A factor can be the name of a fingerprint part, which comes from the file.
    [{ code: factor }],
    [tier],
    cell === undefined ? [] : [{ code: cell }, ...(vs === undefined ? [] : [' against ', { code: vs }])],
    lift === null ? [] : [points(lift)],
    lo === null || hi === null ? [] : [interval({ lo, hi })],
    passVerdict ? [passVerdict] : [],
    effortVerdict ? [effortVerdict] : [],
  ];
}

export function effectsTable(effects: FactorEffect[], most: number): Block[] {
  const shown = effects.toSorted((a, b) => TIER_ORDER.indexOf(a.tier) - TIER_ORDER.indexOf(b.tier)).slice(0, most);
  return table(
    [
      column('eval'),
      column('factor'),
      column('tier'),
      column('cells'),
      column('lift', true),
      column('95% interval', true),
      column('pass rate'),
      column('tool calls'),
    ],
    shown.map(rowOf),
  );
}
