// Conversions that several formats share.

import type { Scoring } from '../model/reading.js';
import type { Tag } from '../model/run.js';
import { isObject } from './validate/schema.js';

const LONGEST_TAG = 80;

/** The name under which a list of bare words is kept. */
const WORD_TAG = 'tag';

function tagValue(value: unknown): string | undefined {
  const text = typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (typeof text !== 'string' || text.length > LONGEST_TAG || text.includes('\n')) return undefined;
  return text.trim().normalize() || undefined;
}

/** The short values among free-form metadata, or a list of words. Names that start with `_` are a tool's own. */
export function tagsOf(metadata: unknown): Tag[] {
  const entries: [string, unknown][] = Array.isArray(metadata)
    ? [[WORD_TAG, metadata]]
    : Object.entries(isObject(metadata) ? metadata : {});
  const tags: Tag[] = [];
  for (const [name, values] of entries) {
    for (const value of name.startsWith('_') ? [] : [values].flat()) {
      const text = tagValue(value);
      if (text !== undefined) tags.push([name.trim().normalize(), text]);
    }
  }
  return tags;
}

export function secondsToMs(seconds: number | null | undefined): number | undefined {
  return typeof seconds === 'number' ? seconds * 1000 : undefined;
}

export function sumOfKnown(values: (number | null | undefined)[]): number | undefined {
  const known = values.filter((value): value is number => Number.isFinite(value));
  return known.length > 0 ? known.reduce((sum, value) => sum + value) : undefined;
}

/** For a format whose overall score, under this name, is the average of its parts. */
export function averaged(name = 'score'): Pick<Scoring, 'overall' | 'kinds'> {
  return { overall: name, kinds: new Map([[name, { average: true }]]) };
}
