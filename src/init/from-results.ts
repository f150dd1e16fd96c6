// What a results file says about the tool that wrote it, and about the policy to start with.

import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import * as v from 'valibot';
import { COLUMNS } from '../config/structures.js';
import type { Driver } from '../model/driver.js';
import { ReadQuota } from '../model/limits.js';
import { InputError, say } from '../model/message.js';
import type { Reading } from '../model/reading.js';
import { findOnDisk } from '../results/load/find/on-disk.js';
import { grade } from '../results/load/grade/grade.js';
import { MissingScore } from '../results/load/grade/threshold.js';
import { refuseUnknownNames } from '../results/load/refusals.js';
import { withRoles } from '../results/load/roles.js';
import { openResults, readOpened } from '../results/read-results.js';
import { NeedsColumns, type ReadOptions } from '../results/reader.js';
import type { Source } from '../results/syntax/source.js';
import { OWN_SCRIPT } from '../results/tools/eval-tool.js';
import { recognise } from '../results/tools/index.js';
import { latestRecordsAmong, REEVAL_RUNS } from '../results/tools/reeval.js';
import { TABLES } from '../results/tools/table-exports.js';
import { type LiftPlan, liftPlanFor, type RunSize, sizeOf } from './lift.js';
import { hintsFrom, type PolicyHints } from './policy.js';
import { type FoundTool, ownFiles, type Project, type Survey, TOOL_SETUPS } from './project.js';
import { workflowPath } from './quote.js';
import type { Repository } from './repository.js';

export interface Choice extends FoundTool {
  hints?: PolicyHints;
  /** Present if the evals have a control. */
  lift?: LiftPlan;
  size?: RunSize;
  /** It is a table that cannot be read without `columns`. */
  needsColumns?: boolean;
  /** Has the flags of the tool's version that wrote the results. */
  driver?: Driver;
}

type Lessons = Omit<Choice, keyof FoundTool>;

function lessonsOf(readings: Reading[], file: string, control?: string, columns?: string): Lessons {
  const layers = [{ settings: { control }, origin: say`the command line` }];
  const policy = { layers, allowEmpty: false, allowMissingBase: false, reportOnly: false };
  try {
    const runs = readings.map((reading) => withRoles(grade(reading, policy, file), policy));
    for (const run of runs) refuseUnknownNames(run, policy, []);
    return { hints: hintsFrom(runs, columns), lift: liftPlanFor(runs), size: sizeOf(runs) };
  } catch (error) {
    // The gate will ask for `scorer`, and say what it can be.
    if (error instanceof MissingScore) return {};
    throw error;
  }
}

async function openFile(path: string): Promise<{ source: Source; options: ReadOptions }> {
  const [file] = await findOnDisk(path);
  if (!file?.named)
    throw new InputError(say`${path} is not a file. Name one results file that your eval tool wrote, or none.`);
  new ReadQuota().claim(file.name, file.size);
  const options = { arms: [], root: process.cwd(), named: true, beside: file.beside };
  return { source: await openResults(path, await file.read(), options), options };
}

/** The file is read in full, so that one which the gate would refuse is refused now. */
async function readInFull(source: Source, options: ReadOptions, control?: string): Promise<Lessons> {
  try {
    const readings = await readOpened(source, options);
    return { ...lessonsOf(readings, source.file, control), driver: readings[0]?.driver };
  } catch (error) {
    if (!(error instanceof NeedsColumns)) throw error;
    const { proposal } = error;
    const readings = proposal
      ? await readOpened(source, { ...options, columns: v.parse(COLUMNS.schema, proposal) })
      : [];
    return { needsColumns: true, ...lessonsOf(readings, source.file, control, proposal) };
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

function hasControl({ tool: { control }, project: { repository, folder } }: FoundTool): boolean {
  if (typeof control !== 'object') return control === true;
  const sources = ownFiles(repository, folder, control.files).map((file) => repository.text(folder, file));
  return sources.length > 0 && sources.every((text) => control.source.test(text));
}

/** Where no file was named, the newest record that the tool left stands in for one. */
export async function choiceWithoutResults(found: FoundTool, control?: string): Promise<Choice> {
  const guess = { ...found, lift: control || hasControl(found) ? {} : undefined };
  const { repository, folder } = found.project;
  const records = join(repository.root, folder, REEVAL_RUNS);
  const [latest] =
    found.tool.output === REEVAL_RUNS && existsSync(records) ? latestRecordsAmong(readdirSync(records)) : [];
  if (latest === undefined) return guess;
  try {
    const { source, options } = await openFile(join(records, latest));
    // It may be of a few evals only, so it says nothing of the suite's size.
    const { driver, lift } = await readInFull(source, options);
    return { ...found, driver, lift: lift ?? guess.lift };
  } catch (error) {
    if (error instanceof InputError) return guess;
    throw error;
  }
}

/** The tool that wrote a file. Where several write its format, the one that the project has, or else a script. */
export async function choiceFor(
  path: string,
  { root }: Repository,
  { found, ownerOf }: Survey,
  control?: string,
): Promise<Choice> {
  const { source, options } = await openFile(path);
  const read = await readInFull(source, options, control);
  const { format, tool: writer } = recognise(source, options) ?? {};
  const formats = read.needsColumns ? TABLES : [format];
  const owner = ownerOf(relative(root, path).replaceAll(sep, '/'));
  const writers = found.filter(({ tool }) => tool.formats.some((each) => formats.includes(each)));
  const { tool = TOOL_SETUPS.find(({ name }) => name === writer?.name), project = owner } =
    writers.find((each) => each.project === owner) ?? writers[0] ?? {};
  if (tool && tool.command !== OWN_SCRIPT.command) return { tool, project, ...read };
  const script = tool && !read.needsColumns ? tool : { ...OWN_SCRIPT, name: 'your own script', formats: [] };
  return { tool: { ...script, output: pathFrom(project, path), advice: OWN_SCRIPT.advice }, project, ...read };
}
