// Runs `liftgate init` for every tool, each in its own folder under the one given, so that the workflows can be linted.

import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EVAL_PROJECTS, LAYOUTS } from '../test/support/eval-projects.js';

const CLI = join(import.meta.dirname, '../dist/cli/index.js');
const TABLE = "it's #1: & more.csv";

function init(name, files, ...args) {
  const cwd = join(process.argv[2], name);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  // actionlint follows a call of another workflow only within a repository.
  execFileSync('git', ['init', '--quiet'], { cwd });
  execFileSync(process.execPath, [CLI, 'init', ...args], { cwd });
}

for (const [name, files] of Object.entries({ ...EVAL_PROJECTS, ...LAYOUTS })) init(name, files);
init('a table', { [TABLE]: 'id,correct\na,yes\n' }, TABLE);

const example = (path) => readFileSync(join(import.meta.dirname, '../examples', path));
init('a lift', { 'evals.cjs': example('lift/evals.cjs'), 'a.jsonl': example('results/skill.jsonl') }, 'a.jsonl');
init('a lift beside a plain eval', { 'record.json': example('results/record.json') }, 'record.json');
