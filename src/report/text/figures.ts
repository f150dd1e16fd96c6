import { grouped } from '../../model/message.js';
import type { Gate, Metric } from '../../model/run.js';
import type { Passes } from '../../model/tally.js';
import type { Effect, Effort, Efforts, HeldTo } from '../types/report.js';

export function points(fraction: number): string {
  return withSign(100 * fraction, 0);
}

/** A bound keeps its side of 0, with more decimals if need be. `side` is that of one which only just reaches 0. */
function bound(value: number, decimals: number, side: number): string {
  const enough = [decimals, decimals + 1].find((count) => /[1-9]/.test(fixed(value, count)));
  return enough === undefined && side < 0 ? `−${fixed(0, decimals)}` : withSign(value, enough ?? decimals);
}

export function withSign(value: number, decimals: number): string {
  return fixed(value, decimals).replace(/^\d/, '+$&');
}

interface Bounds {
  lo: number;
  hi: number;
  change?: number;
  effect?: Effect | null;
}

/** It never reads as holding 0 beside a word that says it does not. */
export function boundsText({ lo, hi, change = 0, effect }: Bounds, decimals: number): string {
  const side = effect === 'helped' || effect === 'made it worse' ? Math.sign(change) : 0;
  return `${bound(lo, decimals, side)}…${bound(hi, decimals, side)}`;
}

/** Of a pass rate, in points. */
export function interval(bounds: Bounds): string {
  return boundsText({ ...bounds, lo: 100 * bounds.lo, hi: 100 * bounds.hi }, 0);
}

export function percent(fraction: number): string {
  return `${fixed(100 * fraction, 0)}%`;
}

/** A chance is never rounded into a certainty. */
export function chance(fraction: number): string {
  if (fraction > 0 && fraction < 0.005) return 'under 1%';
  return fraction >= 0.995 ? 'over 99%' : percent(fraction);
}

/** A value and the bar that it missed, in hundredths, with decimals where they would otherwise look equal. */
export function apart(value: number, bar: number): [number, number] {
  const at = (scale: number): [number, number] => [
    Math.round(100 * value * scale) / scale,
    Math.round(100 * bar * scale) / scale,
  ];
  return [1, 10, 100].map(at).find(([first, second]) => first !== second) ?? at(1000);
}

export function signed(value: number): string {
  return value < 0 ? `−${-value}` : `+${value + 0}`;
}

export function passes({ pass, counted }: Passes): string {
  return `${grouped(pass)} of ${grouped(counted)}`;
}

function short(value: number): string {
  return String(value >= 100 ? Math.round(value) : Math.round(value * 10) / 10);
}

function duration(ms: number): string {
  if (ms < 1000) return `${short(ms)} ms`;
  if (ms < 120_000) return `${short(ms / 1000)} s`;
  return ms < 7_200_000 ? `${short(ms / 60_000)} min` : `${short(ms / 3_600_000)} h`;
}

function amount(value: number): string {
  if (value < 10_000) return grouped(Number(short(value)));
  return value < 1_000_000 ? `${short(value / 1000)}k` : `${short(value / 1_000_000)}M`;
}

export const EFFORT_NAMES: Record<Metric, string> = {
  tools: 'tool calls',
  time: 'time',
  tokens: 'tokens',
  cost: 'cost',
};

function dollars(value: number): string {
  if (value >= 1000) return `$${grouped(Math.round(value))}`;
  return `$${value >= 0.1 || value === 0 ? value.toFixed(2) : Number(value.toPrecision(2))}`;
}

export function measure(metric: Metric, value: number): string {
  return { tools: amount, time: duration, tokens: amount, cost: dollars }[metric](value);
}

/** Two rates, with decimals where they would otherwise look equal. */
export function percentPair(first: number, second: number): [string, string] {
  const [a, b] = apart(first, second);
  return [`${a}%`, `${b}%`];
}

/** Enough decimals for two digits of scores of this size: 0.82, 4.25, 95.0, 0.0042. */
export function decimalsFor(...scores: number[]): number {
  const largest = Math.max(...scores.map(Math.abs));
  if (largest >= 10) return largest >= 1000 ? 0 : 1;
  return largest >= 0.1 || largest === 0 ? 2 : Math.min(8, 1 - Math.floor(Math.log10(largest)));
}

/** A half goes up, whichever side of it the arithmetic happened to land. */
export function fixed(value: number, decimals: number): string {
  const units = Math.round(Number((value * 10 ** decimals).toFixed(6)));
  return (units / 10 ** decimals + 0).toFixed(decimals).replace('-', '−');
}

/** Two scores, with more decimals where they would otherwise look equal. */
export function scorePair(first: number, second: number): [string, string] {
  const usual = decimalsFor(first, second);
  const decimals = [usual, usual + 1, usual + 2].find((count) => fixed(first, count) !== fixed(second, count)) ?? usual;
  return [fixed(first, decimals), fixed(second, decimals)];
}

/** A share as a percentage with no rounding, as a setting takes it. */
export function settingShare(share: number): string {
  return share === 0 ? '0' : `${Number((100 * share).toFixed(6))}%`;
}

export function gateText(gate: Gate): string {
  return `gate: ${typeof gate === 'object' ? settingShare(gate.passRate) : gate}`;
}

/** A rule as the policy file would spell it. */
export function ruleText({ gate, minLift, failOnWorse }: HeldTo): string {
  return [
    gateText(gate),
    minLift === undefined ? '' : `minLift: ${settingShare(minLift)}`,
    failOnWorse ? 'failOnWorse: true' : '',
  ]
    .filter(Boolean)
    .join(', ');
}

/** `fewer`, `less` or `more`, where the rank test found a difference. */
export function effortWord(metric: Metric, { verdict }: Effort): string | undefined {
  if (verdict === 'fewer') return metric === 'time' || metric === 'cost' ? 'less' : 'fewer';
  return verdict === 'more' ? verdict : undefined;
}

/** The differences in effort that are beyond noise, such as `61% fewer tool calls`, with the steadiest measures first. */
export function effortChanges(efforts: Efforts): string[] {
  return (['cost', 'tools', 'tokens', 'time'] as const).flatMap((metric) => {
    const effort = efforts[metric];
    const word = effort && effortWord(metric, effort);
    if (!word) return [];
    const change = effort.controlMedian ? effort.median / effort.controlMedian - 1 : 0;
    // A family's test is paired by case, so its medians can be level, or even point the other way.
    const size = Math.abs(change) >= 0.005 && change > 0 === (word === 'more') ? `${percent(Math.abs(change))} ` : '';
    return [`${size}${word} ${EFFORT_NAMES[metric]}`];
  });
}

/** An estimate of effort. From $10 up, cents would claim too much. */
export function roughly(metric: Metric, value: number): string {
  return metric === 'cost' && value >= 10 ? `$${grouped(Math.round(value))}` : measure(metric, value);
}
