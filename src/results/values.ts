// Conversions that several formats share.

import type { Aspect, GradingFact } from '../model/grading.js';
import { shorten } from '../model/message.js';
import { lastStep, type Tag, WORD_TAG } from '../model/names.js';
import type { Scoring } from '../model/reading.js';
import { isObject } from './syntax/validate.js';

const LONGEST_TAG = 80;

function tagValue(value: unknown): string | undefined {
  const text = typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (typeof text !== 'string' || text.length > LONGEST_TAG || text.includes('\n')) return undefined;
  return text.trim().normalize() || undefined;
}

/** The short values among free-form metadata, or a list of words. Names that start with `_` are a tool's own. */
export function tagsOf(metadata: unknown): Tag[] {
  const fields = Array.isArray(metadata) ? { [WORD_TAG]: metadata } : isObject(metadata) ? metadata : {};
  const tags: Tag[] = [];
  for (const name in fields) {
    const values = fields[name];
    if (name.startsWith('_')) continue;
    for (const value of Array.isArray(values) ? values : [values]) {
      const text = tagValue(value);
      if (text !== undefined) tags.push([name.trim().normalize(), text]);
    }
  }
  // A list that was pushed to keeps spare room, which adds up over many cases.
  return tags.slice();
}

/** Text as it is, and any other value as JSON. */
export const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Each name once, in the order of its first use. */
export const namesOf = (items: { name: string }[]) => [...new Set(items.map(({ name }) => name))];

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

/** JSON with its keys sorted, so that equal inputs give equal text. */
export function stableJson(value: unknown): string {
  const sorted = (_: string, inner: unknown) =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return JSON.stringify(value, sorted)?.normalize() ?? '';
}

const LONGEST_LABEL = 80;

/** A case's input as one short line. */
export function labelOf(input: unknown): string {
  const parts = isObject(input) ? Object.values(input) : [input];
  const text = parts.map((part) => (typeof part === 'string' ? part : stableJson(part))).join(', ');
  return shorten(text.normalize().replace(/\s+/g, ' ').trim(), LONGEST_LABEL);
}

/** A scorer's reason, from metadata that is free in form. */
export function reasonIn(metadata: unknown): string | undefined {
  const candidates = isObject(metadata) ? [metadata.rationale, metadata.reason, metadata.explanation] : [metadata];
  return candidates.find((candidate) => typeof candidate === 'string');
}

/** A conversation's messages, a paragraph each. Whatever is no list of messages is left as it is. */
export function transcriptOf(messages: unknown): unknown {
  if (!Array.isArray(messages)) return messages;
  const said = messages.filter(isObject).flatMap(({ role, content }) => {
    const text = Array.isArray(content) ? textOfParts(content) : content;
    return typeof text === 'string' ? [{ role, text }] : [];
  });
  return said
    .map(({ role, text }) => (said.length > 1 && typeof role === 'string' ? `${role}: ${text}` : text))
    .join('\n\n');
}

/** The text among a message's parts. */
export function textOfParts(parts: unknown, field = 'text'): string {
  const texts = (Array.isArray(parts) ? parts : []).filter(isObject).map((part) => part[field]);
  return texts.filter((text) => typeof text === 'string' && text).join('\n\n');
}

/** A judge's credentials and address differ from job to job, and must never reach a comment. */
const NOT_A_SETTING = /api.?key|secret|password|authorization|^(access.?)?token$|headers|base.?(path|url)|api.?host/i;

/** Without what differs in every run: the folder of a file, and the address of an object. */
function withoutRunDetails(text: string): string {
  const isFile = /^file:\/\/\/|^\/(home|Users|tmp|private|var|builds|github|workspaces?|__w)\/\S+$/.test(text);
  return (isFile ? lastStep(text) : text).replace(/ at 0x[\da-f]+>/g, '>').replaceAll('\r\n', '\n');
}

function comparable(value: unknown): unknown {
  if (typeof value === 'string') return withoutRunDetails(value);
  if (Array.isArray(value)) return value.map(comparable);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key, inner]) => !NOT_A_SETTING.test(key) && (inner ?? '') !== '');
  return Object.fromEntries(kept.map(([key, inner]) => [key, comparable(inner)]));
}

export function gradingText(value: unknown): string {
  const kept = comparable(value);
  return typeof kept === 'string' ? kept.trim().normalize() : stableJson(kept);
}

/** A fact about a case's grading, by which two runs are compared. Empty if the file has no value for it. */
export function fact(aspect: Aspect, value: unknown, more?: Omit<GradingFact, 'aspect' | 'value'>): GradingFact[] {
  return (value ?? '') === '' ? [] : [{ aspect, value: gradingText(value), ...more }];
}
