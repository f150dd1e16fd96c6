import { rmSync } from 'node:fs';
import { Inputs } from '../../src/config/options.js';
import { InputError, say } from '../../src/model/message.js';
import { runGate } from '../../src/pipeline.js';
import { commentMarkdown } from '../../src/report/fit.js';
import { reportJson } from '../../src/report/writers/json.js';
import { folderWith } from './files.js';

/**
 * Runs the pipeline in this process, on real files, and gives the JSON report. Paths in `inputs` are relative to those files.
 * Its hidden `inner` is the report that the writers take.
 */
export async function gateFiles(files, inputs = {}) {
  const folder = folderWith(files);
  const inFolder = (line) => (/^\/|=\//.test(line) ? line : line.replace(/^([^=]*=)?/, `$1${folder}/`));
  const lookUp = (name) => {
    if (inputs[name] === undefined) return undefined;
    const isPath = ['results', 'base', 'history', 'config', 'base-config'].includes(name);
    return isPath ? [inputs[name]].flat().map(inFolder).join('\n') : String(inputs[name]);
  };
  const logged = [];
  try {
    const report = await runGate(new Inputs(lookUp, say`the inputs`), { log: ({ text }) => logged.push(text) });
    const json = JSON.parse(JSON.stringify(reportJson(report)));
    return Object.defineProperties(json, { logged: { value: logged }, inner: { value: report } });
  } finally {
    // There are thousands, and they go much faster before they have reached the disk.
    rmSync(folder, { recursive: true });
  }
}

/** Gates one results file. `base`, `config`, `baseConfig` and each of `history` are given as content. */
export function gate(results, { base, config, baseConfig, history = [], ...inputs } = {}) {
  const earlier = Object.fromEntries(history.map((run, index) => [`history-${index}.json`, run]));
  return gateFiles(
    {
      'results.json': results,
      ...earlier,
      ...(base && { 'base.json': base }),
      ...(config !== undefined && { 'policy.yml': config }),
      ...(baseConfig !== undefined && { 'main.yml': baseConfig }),
    },
    {
      results: 'results.json',
      base: base && 'base.json',
      config: config === undefined ? undefined : 'policy.yml',
      'base-config': baseConfig === undefined ? undefined : 'main.yml',
      history: Object.keys(earlier),
      ...inputs,
    },
  );
}

export const cellsOf = (report) => report.evals.flatMap(({ cells }) => cells);

export const lastCell = async (results, inputs) => cellsOf(await gate(results, inputs)).at(-1);

/** Each cell's `pass/fail/error/skipped`, by key. */
export const countsOf = (report) =>
  Object.fromEntries(
    cellsOf(report).map(({ key, pass, fail, error, skipped }) => [key, `${pass}/${fail}/${error}/${skipped}`]),
  );

export const doubtsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity === 'doubt').map(({ code }) => code);

export const textOf = (messages) => messages.map(({ text }) => text).join('\n');

/** The message of the clear error that a gate must end in. */
export async function refusalOf(gating) {
  const outcome = await gating.catch((error) => error);
  if (outcome instanceof InputError) return outcome.message;
  throw outcome instanceof Error ? outcome : new Error(`not refused: the outcome was ${outcome.outcome}`);
}

export const commentOf = (report, context) => commentMarkdown(report.inner, context);
