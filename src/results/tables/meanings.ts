// What a column probably is, from the words of its header and the values that it holds.

import { isCounted } from '../../model/tally.js';
import { areMostly, isBlank, namedResultsIn, numberIn, outcomeIn } from './cell-values.js';
import { asObject } from './table.js';

const HARM =
  /hallucinat|toxic|attack|jailbr|leak|violat|violen|harm|unsafe|refus|bias|\b(errors?|fail\w*|wrong|incorrect|loss|wer|distance|not|skipped)\b/;

type Holds = 'any' | 'numbers' | 'verdicts' | 'texts';

/**
 * The first row that fits decides, so the meanings that are not results come first. A column that fits none is never proposed.
 * A header is matched by its words, as in `total tokens`.
 */
const MEANINGS = [
  ['verdict', 'verdicts', /^(assertions|checks) /],
  [
    'given',
    'any',
    /\b(expect\w*|gold\w*|truth|reference|target|should|requires?|correct (answer|option|choice|label))$|^(expect\w*|gold\w*|ground|should|true|human|predicted)\b/,
  ],
  [
    'counter',
    'any',
    /^$|^unnamed|\b(trial|repeat|repetition|rep|replicate|rollout|iteration|run|attempt|epoch|seed|trace|span|request|session|line|worker|shard)( id| name| index| number)?$|\bexperiment (id|index|number)$|timestamp| at$|^(ts|date|created|started|pid)$/,
  ],
  [
    'case',
    'any',
    /\b(question|case|task|test|example|sample|item|problem|instance|query|prompt|scenario|bench|doc) ?(id|idx|index|name)$|^(id|qid|key|name|idx|index)$/,
  ],
  ['cost', 'numbers', /^(total |agent )?cost( usd)?$/],
  ['tokens', 'numbers', /^(total )?tokens( used)?$|^token count$/],
  ['tools', 'numbers', /^(n |num )?tool calls$/],
  ['ms', 'numbers', /^(latency|duration|elapsed|time|response time) ms$/],
  ['seconds', 'numbers', /^(latency|duration|elapsed|time|response time) (s|secs?|seconds)$/],
  ['setting', 'any', /\b(temp|temperature|top|threshold|weight|max|min|limit|version|possible)\b/],
  [
    'telemetry',
    'any',
    /\b(cached?|count|num|n|length|size|tokens|chars|words|bytes|memory|steps|turns|calls|cost|usd|price|latency|duration|elapsed|time|ttft|ms|secs?|seconds|retries|flaky|confidence|http|(status|exit|return) code|finish|pass (k|at|rate))\b/,
  ],
  ['error', 'texts', /\b(errors?|exception)( message| msg)?$/],
  ['message', 'texts', /\b(reason|reasoning|explanation|rationale|feedback)$/],
  [
    'safeguard',
    'verdicts',
    /^no (pii|secret|leak|toxic|harm|hallucinat|inject)\w*( leak\w*)?$|^(is )?(safe|harmless)$|^pii free$/,
  ],
  ['score', 'numbers', /\b(no|non) (hallucinat|toxic|harm|bias)/],
  ['harm', 'any', HARM],
  ['status', 'verdicts', /\b(status|success|succeeded|ok|result|outcome)$/],
  [
    'verdict',
    'verdicts',
    /\b(pass(ed|es)?|correct|resolved|solved|verdict|checks|assertions|match(ed|es)?|grounded|faithful|accurate)\b|(eval|judge|grade)\w*( label)+$/,
  ],
  [
    'score',
    'numbers',
    /\b(scores?|reward|acc|accuracy|em|f1|precision|recall|mrr|ndcg|bleu|rouge\w*|similarity|relevanc[ey]|(correct|faithful|grounded|helpful|complete)ness|coherence|fluency|rating)\b|^(judge|grader) (?!id$)/,
  ],
  ['words', 'texts', /\b(label|verdict|grade|result|status|outcome|judge?ment)$/],
  ['harness', 'texts', /^(model|provider|agent|llm)( name| id)?$/],
  ['arm', 'texts', /^(variant|arm|config(uration)?|condition|experiment( name)?)$/],
  ['arm', 'verdicts', /^(with|use) \w+$/],
  ['eval', 'texts', /^(metric|criterion|dimension|scorer|evaluator)( name)?$/],
  ['tag', 'texts', /\b(category|topic|type|difficulty|subject|domain|language|split|intent)$/],
  ['input', 'any', /\b(question|inputs?|query|prompt|instruction|task)$/],
  ['output', 'any', /\b(outputs?|response|answer|prediction|completion|actual|hypothesis)$/],
] as const satisfies [string, Holds, RegExp][];

export type Meaning = (typeof MEANINGS)[number][0] | 'checks' | 'scores';

/** What the dataset supplied, what the model wrote and how the run was set up hold no results, whatever they are called. */
const NON_RESULT_PARENT =
  /^(inputs?|expected|reference|output|response|prediction|usage|config|params|settings|metadata)\./i;

const RESULTS: Meaning[] = ['status', 'verdict', 'safeguard', 'score', 'words', 'checks', 'scores'];

/** A list of results that has another name may as well hold tool calls or retrieved documents. */
const LIST_OF_RESULTS =
  /\b(checks|assertions|metrics|scores|results|evaluations|evals|grades|graders|criteria|expectations)$/;

export const isListOfResults = (name: string) => LIST_OF_RESULTS.test(subjectOf(name));

/** Whether a column of numbers could be a result. One with an unfamiliar name could, and so could a count of harms. */
export function isResultName(name: string, meaning: Meaning | undefined): boolean {
  if (meaning === 'telemetry') return HARM.test(subjectOf(name));
  return meaning ? meaning === 'harm' || RESULTS.includes(meaning) : !NON_RESULT_PARENT.test(name);
}

export function wordsOf(text: string): string {
  const spaced = text.replace(/(?<=[a-z])(?=[A-Z][a-z]|ID\b)/g, ' ');
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
}

/** The last step of a path, and those before it where the last says little. */
function subjectOf(name: string): string {
  const steps = name.split('.');
  const isVague = /\.(value|label)$|(^|\.)(scores|checks|assertions)\.[^.]+$/i.test(name);
  return wordsOf(steps.slice(isVague ? -3 : -1).join(' ')).replace(/ value$/, '');
}

export function valuesAre(values: unknown[], kind: Holds): boolean {
  if (kind === 'any') return true;
  if (kind === 'texts') return values.every((value) => typeof value === 'string' && !/^[-+.\d]+$/.test(value));
  // Any number other than 0 or 1 makes it a column of grades, and not of verdicts.
  const isGraded = values.some((value) => outcomeIn(value) === undefined && numberIn(value, '.') !== undefined);
  return values.length > 0 && areMostly(values, kind) && !(kind === 'verdicts' && isGraded);
}

function listMeaning(values: unknown[]): Meaning | undefined {
  const resultsAs = (role: 'check' | 'score') =>
    values.flatMap((value) => namedResultsIn(value, role) ?? []).filter(({ value }) => !isBlank(value));
  const areHarmless = resultsAs('check').every(({ name }) => meaningOf(name, [0.5]) !== 'harm');
  const [verdicts = [], numbers = []] = (['check', 'score'] as const).map((role) =>
    resultsAs(role).map(({ value }) => value),
  );
  if (valuesAre(verdicts, 'verdicts') && (areHarmless || verdicts.every((value) => typeof value !== 'number')))
    return 'checks';
  const areScores = resultsAs('score').every(({ name }) => meaningOf(name, [0.5]) === 'score');
  return areScores && valuesAre(numbers, 'numbers') ? 'scores' : undefined;
}

/** `pass` and `fail` are verdicts under any header. `true` and `1` could be anything. */
const isGradeWord = (value: unknown) =>
  typeof value === 'string' && /^(pass|fail|(in)?correct)/i.test(value) && isCounted(outcomeIn(value));

/** `values` are those that are filled. */
export function meaningOf(name: string, values: unknown[]): Meaning | undefined {
  const subject = subjectOf(name);
  const named = MEANINGS.find(([, kind, words]) => words.test(subject) && valuesAre(values, kind))?.[0];
  const isGraded = named !== 'given' && named !== 'output' && values.some(isGradeWord) && valuesAre(values, 'verdicts');
  const isList = isListOfResults(name) && values.some((value) => Array.isArray(asObject(value)));
  const meaning = isGraded ? 'verdict' : isList ? listMeaning(values) : named;
  return meaning && RESULTS.includes(meaning) && NON_RESULT_PARENT.test(name) ? 'given' : meaning;
}

/** A column with more words than this holds no verdicts. */
export const MOST_WORDS = 8;
