import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { stepsOf } from '../support/workflow.js';

export const WORKFLOW = '.github/workflows/evals.yml';

/** Runs `liftgate init` in `cwd`, or in a folder of it, and reads what it wrote. */
export async function init(files, args = [], cwd = folderWith(files), folder = '.') {
  const result = await cli(['init', ...args], {}, { cwd: join(cwd, folder) });
  const text = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '');
  const workflow = parse(text(WORKFLOW));
  return { ...result, cwd, text, workflow, ...(workflow?.jobs && stepsOf(workflow)) };
}
