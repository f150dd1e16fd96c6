import type { ReadOptions } from '../reader.js';
import type { Source } from '../syntax/source.js';
import { adk } from './adk.js';
import { claudePluginEval } from './claude-plugin-eval.js';
import { deepEval } from './deepeval.js';
import type { EvalTool } from './eval-tool.js';
import { evalite } from './evalite.js';
import { harbor } from './harbor.js';
import { inspect } from './inspect.js';
import { lmEval } from './lm-eval.js';
import { promptfoo } from './promptfoo.js';
import { pytest } from './pytest.js';
import { reeval } from './reeval.js';
import { rows } from './rows.js';
import { skillCreator } from './skill-creator.js';
import { sweBench } from './swe-bench.js';
import { langSmith, mlflow, ragas } from './table-exports.js';
import { jest, vitest, vitestEvals } from './vitest-jest.js';

/**
 * In the order in which files are matched with their formats, and in which `init` looks for them in a repository.
 * Test runners are last, since a repository with evals has one anyway.
 */
export const EVAL_TOOLS: EvalTool[] = [
  reeval,
  rows,
  promptfoo,
  claudePluginEval,
  inspect,
  deepEval,
  vitestEvals,
  evalite,
  adk,
  lmEval,
  sweBench,
  harbor,
  skillCreator,
  ragas,
  langSmith,
  mlflow,
  pytest,
  vitest,
  jest,
];

const FORMATS = EVAL_TOOLS.flatMap((tool) => tool.formats.map((format) => ({ format, tool }))).sort(
  (a, b) => Number(a.format.isFallback ?? false) - Number(b.format.isFallback ?? false),
);

/** As listed to a user whose file is in none of them. */
export function formatNames(): string[] {
  const names = FORMATS.map(({ format, tool }) => format.sharedName ?? tool.name);
  return names.filter((name, index) => names.lastIndexOf(name) === index);
}

/** The match has no `tool` if several write its format. */
export function recognise(source: Source, options: ReadOptions) {
  for (const { format, tool } of FORMATS) {
    const read = format.readerFor(source, options);
    if (read) return { format, tool: format.sharedName ? undefined : tool, read };
  }
  return undefined;
}

export const FILE_LAYOUTS = EVAL_TOOLS.flatMap(({ files }) => files ?? []);
const ARCHIVES = FILE_LAYOUTS.flatMap(({ archive }) => archive ?? []);
const MOST_TRANSCRIPTS = 10_000;

export const isSideFile = (path: string) => FILE_LAYOUTS.some(({ sideFiles }) => sideFiles?.test(path));
export const isArchiveName = (path: string) => ARCHIVES.some(({ name }) => name.test(path));
export const isTranscriptEntry = (path: string) => ARCHIVES.some(({ transcripts }) => transcripts.test(path));

/** Picks the entries to read from one archive of results. Only `withTexts` needs transcripts. */
export function entryPicker(withTexts = false): (path: string) => boolean {
  let room = withTexts ? MOST_TRANSCRIPTS : 0;
  return (path) => ARCHIVES.some(({ results }) => results.test(path)) || (isTranscriptEntry(path) && room-- > 0);
}
