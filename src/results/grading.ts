// Turns what a tool recorded of its grading into facts that two runs can be compared by.

import type { Aspect, GradingFact } from '../model/grading.js';
import { lastStep } from '../model/names.js';
import { isObject } from './syntax/validate.js';
import { stableJson } from './values.js';

/** A judge's credentials and address differ from job to job, and must never reach a comment. */
const NOT_A_SETTING = /api.?key|secret|password|authorization|^(access.?)?token$|headers|base.?(path|url)|api.?host/i;

/** Without what differs in every run: the folder of a file, and the address of an object. */
function steadyText(text: string): string {
  const isFile = /^file:\/\/\/|^\/(home|Users|tmp|private|var|builds|github|workspaces?|__w)\/\S+$/.test(text);
  return (isFile ? lastStep(text) : text).replace(/ at 0x[\da-f]+>/g, '>').replaceAll('\r\n', '\n');
}

function steady(value: unknown): unknown {
  if (typeof value === 'string') return steadyText(value);
  if (Array.isArray(value)) return value.map(steady);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, inner]) => !NOT_A_SETTING.test(key) && (inner ?? '') !== '');
  return Object.fromEntries(kept.map(([key, inner]) => [key, steady(inner)]));
}

export function gradingText(value: unknown): string {
  const kept = steady(value);
  return typeof kept === 'string' ? kept.trim().normalize() : stableJson(kept);
}

/** None where the file has no value for it. */
export function fact(aspect: Aspect, value: unknown, more?: Omit<GradingFact, 'aspect' | 'value'>): GradingFact[] {
  return (value ?? '') === '' ? [] : [{ aspect, value: gradingText(value), ...more }];
}
