// The kinds of value that only the policy file can hold.

import * as v from 'valibot';
import { METRICS } from '../model/run.js';
import { choice, FLAG, GATE, NAME, NUMBER, RISE, type ValueOf } from './values.js';

const TAG_VALUE = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));

const WHERE = {
  schema: v.record(v.string(), v.union([TAG_VALUE, v.array(TAG_VALUE)])),
  expects: 'tags and their values, such as `{ category: refunds }`',
  items: { schema: TAG_VALUE, expects: 'a value, or a list of values' },
};

const DIRECTION = choice('higher', 'lower');
const EFFORT = choice(...METRICS);
const MARGIN = {
  schema: v.pipe(v.number(), v.minValue(0)),
  expects: "a drop in the score's own units, such as `0.02`",
};
const TEXT = { schema: v.string(), expects: 'some text' };

const DATE = {
  schema: v.pipe(
    v.string(),
    v.isoDate(),
    v.check((date) => new Date(date).toJSON()?.startsWith(date) === true),
  ),
  expects: 'a date, such as `2027-02-01`',
};

const SCORE_SETTINGS = {
  schema: v.strictObject({
    better: v.optional(DIRECTION.schema),
    tolerance: v.optional(MARGIN.schema),
    reportOnly: v.optional(FLAG.schema),
  }),
  expects: 'the keys `better`, `tolerance` and `reportOnly`',
  keys: { better: DIRECTION, tolerance: MARGIN, reportOnly: FLAG },
};

export const SCORES = {
  schema: v.record(v.string(), SCORE_SETTINGS.schema),
  expects: 'settings by score, such as `toxicity: { better: lower }`',
  items: SCORE_SETTINGS,
};

/** The keys, other than `where` and `case`, that make a whole rule. */
const RULE_FORMS = ['gate', 'check gate', 'min score', 'max score', 'max min score', 'effort maxIncrease'];

const RULE = {
  schema: v.pipe(
    v.strictObject({
      where: v.optional(WHERE.schema),
      case: v.optional(TAG_VALUE),
      check: v.optional(NAME.schema),
      gate: v.optional(GATE.schema),
      score: v.optional(NAME.schema),
      min: v.optional(NUMBER.schema),
      max: v.optional(NUMBER.schema),
      effort: v.optional(EFFORT.schema),
      maxIncrease: v.optional(RISE.schema),
    }),
    v.check(
      ({ where, case: name, ...rule }) =>
        RULE_FORMS.includes(Object.keys(rule).sort().join(' ')) && rule.gate !== 'lift-only',
    ),
  ),
  expects:
    '`check`, `case` or `where` with a `gate` (`all`, `any` or a pass rate), `score` with `min` or `max`, or `effort` with `maxIncrease`',
  keys: {
    where: WHERE,
    case: NAME,
    check: NAME,
    gate: GATE,
    score: NAME,
    min: NUMBER,
    max: NUMBER,
    effort: EFFORT,
    maxIncrease: RISE,
  },
};

export type ListedRule = ValueOf<typeof RULE>;

export const RULE_LIST = {
  schema: v.array(RULE.schema),
  expects: 'a list of rules, such as `- { check: no_pii, gate: all }`',
  items: RULE,
};

const CHOSEN_CASES = {
  schema: v.pipe(
    v.strictObject({ where: v.optional(WHERE.schema), case: v.optional(TAG_VALUE) }),
    v.check((chosen) => Object.keys(chosen).length > 0),
  ),
  expects: 'the key `case` or `where`, or both',
  keys: { where: WHERE, case: NAME },
};

/** Cases by name, by their tags, or by both. */
export type CaseChoice = ValueOf<typeof CHOSEN_CASES>;

export const PROTECT = {
  schema: v.array(CHOSEN_CASES.schema),
  expects: 'a list of cases, such as `- { case: "refund*" }` or `- { where: { priority: p0 } }`',
  items: CHOSEN_CASES,
};

const QUARANTINED = {
  schema: v.strictObject({ case: TAG_VALUE, until: v.optional(DATE.schema), reason: v.optional(TEXT.schema) }),
  expects: 'the keys `case`, `until` and `reason`',
  keys: { case: NAME, until: DATE, reason: TEXT },
};

export const QUARANTINE = {
  schema: v.array(QUARANTINED.schema),
  expects: 'a list of cases, such as `- { case: "lost parcel*", until: 2027-02-01 }`',
  items: QUARANTINED,
};
