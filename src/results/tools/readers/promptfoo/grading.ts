import type { GradingFact } from '../../../../model/grading.js';
import { type Fields, isObject } from '../../../syntax/validate.js';
import { fact, gradingText } from '../../../values.js';
import type { Row } from './schema.js';

/** The types of assertion that a model grades. */
const JUDGED =
  /rubric|model-graded|factuality|relevance|context-|g-eval|similar|classifier|moderation|select-best|goal/;
/** A script can read its expected value from the test's vars. */
const EXPECTED_VAR = /expected|reference|ground.?truth|^(ideal|gold|target)/i;
const VARIABLE = /\{\{\s*(\w+)\s*\}\}/g;

/** A set of assertions is one too, with a threshold of its own. */
function flattened(assertions: unknown): Fields[] {
  const list = Array.isArray(assertions) ? assertions.filter(isObject) : [];
  return list.flatMap(({ assert, ...own }) => [own, ...flattened(assert)]);
}

function judgeOf(provider: unknown): unknown {
  if (!isObject(provider) || typeof provider.id !== 'string') return provider ?? 'the default';
  const config = gradingText(provider.config ?? {});
  return `${gradingText(provider.id)}${config === '{}' ? '' : ` ${config}`}`;
}

function factsOf(assertion: Fields, vars: Fields, options: Fields): GradingFact[] {
  const { type, metric, value, provider, rubricPrompt, ...settings } = assertion;
  const measure = gradingText(metric ?? type);
  const filled = (text: string) => text.replace(VARIABLE, (whole, name: string) => gradingText(vars[name] ?? whole));
  const expected = typeof value === 'string' ? `"${filled(gradingText(value))}"` : gradingText(value);
  const others = gradingText(settings);
  const words = [gradingText(type), expected, others === '{}' ? '' : others];
  const check = fact('check', words.filter(Boolean).join(' '), { measure });
  if (!JUDGED.test(gradingText(type))) return check;
  return [
    ...check,
    ...fact('judge', judgeOf(provider ?? options.provider), { measure }),
    ...fact('rubric', rubricPrompt ?? options.rubricPrompt ?? 'the default prompt', { measure }),
  ];
}

export function gradingOf({ testCase }: Row): GradingFact[] {
  const assertions = flattened(testCase?.assert);
  if (!testCase || assertions.length === 0) return [];
  const vars = testCase.vars ?? {};
  const options = isObject(testCase.options) ? testCase.options : {};
  const isScripted = assertions.some(({ type }) => /javascript|python|ruby/.test(gradingText(type)));
  const expected = Object.entries(vars).filter(([name]) => isScripted && EXPECTED_VAR.test(name));
  return [
    ...assertions.flatMap((assertion) => factsOf(assertion, vars, options)),
    ...expected.flatMap(([, value]) => fact('expected value', value)),
    ...fact('threshold', testCase.threshold ?? 'every check must pass'),
    ...fact('settings', { transform: options.transform, scoring: testCase.assertScoringFunction }),
  ];
}
