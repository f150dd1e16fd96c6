// What a results file says about the tool that wrote it, and about the policy to start with.

import { isAbsolute, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import { COLUMNS } from '../config/columns.js';
import { InputError } from '../model/input-error.js';
import { Allowance } from '../model/limits.js';
import { say } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import { FORMATS } from '../results/detect.js';
import { NeedsColumns } from '../results/format.js';
import { findOnDisk } from '../results/load/find/on-disk.js';
import { grade } from '../results/load/grade/grade.js';
import { MissingScore } from '../results/load/grade/threshold.js';
import { readResults } from '../results/read-results.js';
import { openSource } from '../results/syntax/source.js';
import { type Start, startFrom } from './policy.js';
import type { Found, Project } from './project.js';
import { workflowPath } from './quote.js';
import { OWN_SCRIPT, TOOLS } from './tools.js';

export interface Choice extends Found {
  start?: Start;
  /** It is a table that cannot be read without `columns`. */
  needsColumns?: boolean;
}

const NO_POLICY = { layers: [], allowEmpty: false, allowMissingBase: false, reportOnly: false };

function startOf(readings: Reading[], file: string, columns?: string): Start | undefined {
  try {
    return startFrom(
      readings.map((reading) => grade(reading, NO_POLICY, file)),
      columns,
    );
  } catch (error) {
    // The gate will ask for `scorer`, and say what it can be.
    if (error instanceof MissingScore) return undefined;
    throw error;
  }
}

/** The file is read in full, so that one which the gate would refuse is refused now. */
async function recognise(path: string): Promise<Omit<Choice, keyof Found> & { format?: string }> {
  const [file] = await findOnDisk(path);
  if (!file?.named)
    throw new InputError(say`${path} is not a file. Name one results file that your eval tool wrote, or none.`);
  new Allowance().claim(file.name, file.size);
  const bytes = await file.read();
  const options = { arms: [], root: process.cwd(), named: true, beside: file.beside };
  try {
    const start = startOf(await readResults(path, bytes, options), path);
    const source = await openSource(path, bytes, options);
    return { start, format: source && FORMATS.find(({ readerFor }) => readerFor(source, options))?.name };
  } catch (error) {
    if (!(error instanceof NeedsColumns)) throw error;
    const { proposal } = error;
    const readings = proposal
      ? await readResults(path, bytes, { ...options, columns: v.parse(COLUMNS.schema, proposal) })
      : [];
    return { format: 'tables', needsColumns: true, start: startOf(readings, path, proposal) };
  }
}

function pathFrom({ repository, folder }: Project, path: string): string {
  const from = (start: string) => relative(start, path).replaceAll(sep, '/');
  const inside = from(repository.root);
  if (!inside.startsWith('../') && !isAbsolute(inside)) return workflowPath(from(join(repository.root, folder)));
  throw new InputError(
    say`${path} is outside this folder, where a workflow cannot find it. Have your evals write it inside, and name it there.`,
  );
}

/** The tool that wrote a file. Where several write its format, the one that the project has, or else a script. */
export async function choiceFor(path: string, here: Project, found: Found[]): Promise<Choice> {
  const { format, ...read } = await recognise(path);
  const own = found.find(({ tool }) => (tool.format ?? tool.name) === format);
  const { tool = TOOLS.find(({ name }) => name === format), project = here } = own ?? {};
  if (tool && tool.command !== OWN_SCRIPT.command) return { tool, project, ...read };
  const script = tool && !read.needsColumns ? tool : { ...OWN_SCRIPT, name: 'your own script' };
  return { tool: { ...script, output: pathFrom(project, path), advice: OWN_SCRIPT.advice }, project, ...read };
}
