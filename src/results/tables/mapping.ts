import { COLUMN_ROLES, type ColumnRole, type Columns, ROLES } from '../../model/columns.js';
import type { ScoreKind } from '../../model/run.js';
import { type CellKind, holdsMostly } from './cell-values.js';
import { headerKey, type Table } from './table.js';

export interface Mapping extends Columns {
  /** The column to show for a case whose key is an opaque id. */
  label?: string[];
  /** The part of the case column that is the same in every run. */
  caseKey?(text: string): string;
  /** The tool writes its scores in no fixed order. */
  unordered?: boolean;
  /** The checks decide an attempt, although it has scores too. */
  checksDecide?: boolean;
}

/** Numeric columns that are not scores. */
const NO_SCORE =
  /^$|^unnamed|(^|[_. ])(id|idx|index|trial|repeat|repetition|run|epoch|seed|attempt|latency|duration|time|timestamp|seconds|ms|cost|usd|tokens?|count|length|temperature|threshold|number|turns|steps)s?($|[_. ])/i;

type NameTest = (name: string) => boolean;

/** A mapping with no `score` is no match. */
type Recogniser = (has: NameTest, names: string[], isNumeric: NameTest) => Mapping | undefined;

const OLDER_RAGAS_METRIC = /faithfulness|relevan|precision|recall|correctness|similarity|noise_sensitivity/i;
const RAGAS_METRIC = /^(tool.call|agent.goal|topic.adherence|id.based)/i;
const RAGAS_SAMPLE = ['response', 'retrieved_contexts', 'reference', 'reference_tool_calls', 'reference_topics'];
const RAGAS_TEXT =
  /^(user_input|question|response|answer|reference|ground_truths?|(retrieved_|reference_)?contexts?|rubrics|multi_responses|reference_tool_calls|reference_topics)$/;

/** A conversation's first message, since the agent's replies differ from run to run. pandas writes it as a Python list. */
function openingOf(input: string): string {
  return /^\[[^\]]*?content['"]?\s*[:=]\s*(['"])((?:\\.|(?!\1)[^\\])*)\1/s.exec(input)?.[2] ?? input;
}

const ragas: Recogniser = (has, names, isNumeric) => {
  const isMetric = (name: string) =>
    /^id.based/i.test(name) || !(RAGAS_TEXT.test(headerKey(name)) || NO_SCORE.test(name));
  const score = names.filter((name) => isMetric(name) && isNumeric(name));
  const hasOwnMetric = score.some((name) => RAGAS_METRIC.test(name));
  if (has('user_input') && (hasOwnMetric || RAGAS_SAMPLE.some(has)))
    return { case: ['user_input'], caseKey: openingOf, score, input: ['user_input'], output: ['response'] };
  return has('question') && score.some((name) => OLDER_RAGAS_METRIC.test(name))
    ? { case: ['question'], score, input: ['question'], output: ['answer'] }
    : undefined;
};

const langSmithFrame: Recogniser = (has, names, isNumeric) =>
  has('example_id')
    ? {
        case: ['example_id'],
        label: names.filter((name) => /^inputs\./i.test(name)).slice(0, 1),
        score: names.filter((name) => /^feedback\./i.test(name) && isNumeric(name)),
        output: names.filter((name) => /^outputs\./i.test(name)).slice(0, 1),
        seconds: ['execution_time'],
        unordered: true,
      }
    : undefined;

const LANGSMITH_OWN =
  /^(id|inputs|reference_outputs|session_name|repetition|outputs|run|status|error|latency|tokens|total_cost)$/;

const langSmithDownload: Recogniser = (has, names, isNumeric) =>
  ['id', 'inputs', 'outputs'].every(has) && ['session_name', 'reference_outputs', 'repetition'].some(has)
    ? {
        case: ['id'],
        label: ['inputs'],
        output: ['outputs'],
        arm: ['session_name'],
        score: names.filter((name) => name && !LANGSMITH_OWN.test(headerKey(name)) && isNumeric(name)),
        seconds: ['latency'],
        cost: ['total_cost'],
        unordered: true,
      }
    : undefined;

const mlflow: Recogniser = (has, names, isNumeric) => {
  const score = names.filter(
    (name) => /\/(value|v\d+\/score)$/i.test(name) && !/^expect|grade_level/i.test(name) && isNumeric(name),
  );
  const input = ['request', 'inputs', 'question', 'questions'].find(has);
  if (!input) return undefined;
  const texts = { input: [input], output: [has('response') ? 'response' : 'outputs'] };
  const effort = { ms: ['execution_duration'], seconds: ['latency'], tokens: ['token_count'] };
  return { case: [input], score, ...texts, ...effort, unordered: true };
};

/** The mapping of a known tool's export, with only the columns that this one has. */
export function knownExport(names: string[], isNumeric: (name: string) => boolean): Mapping | undefined {
  const keys = new Set(names.map(headerKey));
  const has = (name: string) => keys.has(headerKey(name));
  const found = [langSmithFrame, langSmithDownload, mlflow, ragas]
    .map((recognise) => recognise(has, names, isNumeric))
    .find((mapping) => mapping?.score?.length);
  if (!found) return undefined;
  const present = ROLES.filter((role) => found[role]?.some(has)).map((role) => [role, found[role]]);
  return { ...Object.fromEntries(present), label: found.label, caseKey: found.caseKey, unordered: found.unordered };
}

/** The direction and scale of these tools' scores. MLflow's older judges give 1 to 5, so 1 must not read as a pass. */
export function kindOfExported(name: string): ScoreKind {
  if (/^(noise_sensitivity|toxicity\/v\d)/i.test(name)) return { better: 'lower' };
  return /^(answer_\w+|faithfulness|relevance)\/v\d+\/score$/i.test(name) ? { graded: true, top: 5 } : {};
}

/** The roles that hold results, with the values that each takes. */
const RESULT_ROLES: Partial<Record<ColumnRole, CellKind>> = {
  outcome: 'verdicts',
  passed: 'verdicts',
  score: 'numbers',
  check: 'verdicts',
};

export function verdictColumns(columns: Columns): string[] {
  return COLUMN_ROLES.filter((role) => RESULT_ROLES[role]).flatMap((role) => columns[role] ?? []);
}

export function usedColumns(mapping: Mapping): string[] {
  return [...COLUMN_ROLES, 'label' as const].flatMap((role) => mapping[role] ?? []);
}

/** Columns that are called by their role, as in Rows. Flattening Rows gives names such as `scores.tone`. */
function byOwnNames(names: string[]): Columns {
  const isFor = (role: ColumnRole, key: string) =>
    key === role ||
    (['score', 'check', 'tag'].includes(role) && key.startsWith(`${role}s.`) && !/\..+\.(name|reason)$/.test(key)) ||
    (key === 'tags' && role === 'tag' && !names.some((name) => /^tags\./i.test(name)));
  const found = COLUMN_ROLES.map((role) => [role, names.filter((name) => isFor(role, headerKey(name)))] as const);
  return Object.fromEntries(found.filter(([, own]) => own.length > 0));
}

type HoldsKind = (name: string, kind: CellKind) => boolean;

/** The roles that the headers imply, overridden by those in `given`. Scores are added, and not replaced. */
export function mappingOfHeaders(names: string[], given: Columns, holds: HoldsKind): Mapping {
  const own = byOwnNames(names);
  const known = own.case ? undefined : knownExport(names, (name) => holds(name, 'numbers'));
  const implied: Mapping = { ...own, ...(known && { tag: undefined }), ...known };
  const taken = [...usedColumns(given), ...(given.ignore ?? [])].map(headerKey);
  const isTaken = (key: string) => taken.some((name) => key === name || key.startsWith(`${name}.`));
  const namesResults = verdictColumns(given).length > 0;
  const fromHeaders = (role: ColumnRole) => {
    if ((role === 'outcome' || role === 'passed') && (given.outcome ?? given.passed)) return [];
    const kind = RESULT_ROLES[role];
    if (!kind) return (implied[role] ?? []).filter((name) => !taken.includes(headerKey(name)));
    // Beside a result that the user named, a column called `outcome` may well be something else.
    return (implied[role] ?? []).filter((name) => !isTaken(headerKey(name)) && (!namesResults || holds(name, kind)));
  };
  const columnsOf = (role: ColumnRole) =>
    role === 'score' && given.score?.length
      ? [...given.score, ...fromHeaders(role)]
      : (given[role] ?? fromHeaders(role));
  return {
    ...Object.fromEntries(COLUMN_ROLES.map((role) => [role, columnsOf(role)])),
    pass: given.pass,
    label: given.case ? undefined : implied.label,
    caseKey: given.case ? undefined : implied.caseKey,
    unordered: !given.score && implied.unordered,
  };
}

/** Several `passed` columns are checks that must all pass. */
export function mappingOf(table: Table, given: Columns): Mapping {
  const mapping = mappingOfHeaders(table.names, given, (name, kind) => holdsMostly(table, name, kind));
  const { passed = [] } = given;
  if (passed.length < 2) return mapping;
  return { ...mapping, passed: [], check: [...passed, ...(mapping.check ?? [])], checksDecide: true };
}
