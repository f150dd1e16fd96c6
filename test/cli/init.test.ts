import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { TOOLS } from '../../src/cli/init/tools.js';
import { FORMATS } from '../../src/read/detect.js';
import { bundledCli, test } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { EVAL_PROJECTS } from '../support/eval-projects.js';
import { fixture, folderWith, ROOT } from '../support/files.js';

const WORKFLOW = '.github/workflows/evals.yml';
const EXPRESSION = `\${{ a }}.csv`;
const sample = (path) => readFileSync(fixture(path));

async function init(files, args = [], cwd = folderWith(files)) {
  const result = await cli(['init', ...args], {}, { cwd });
  const text = (path) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '');
  const workflow = parse(text(WORKFLOW));
  const steps = workflow?.jobs?.evals.steps ?? [];
  const [clear, evals, upload, gate] = [steps[1], ...steps.slice(-3)];
  return { ...result, cwd, text, workflow, steps, clear, evals, upload, gate };
}

function repositoryOn(branch, files = EVAL_PROJECTS.promptfoo) {
  const cwd = folderWith(files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd });
  git('init', '--quiet', '--initial-branch', branch);
  git('commit', '--quiet', '--allow-empty', '--message', 'Start');
  return { cwd, git };
}

describe('liftgate init', () => {
  test('every tool has a sample project, and a format that is read', () => {
    expect(Object.keys(EVAL_PROJECTS)).toEqual(TOOLS.map(({ name }) => name));
    for (const { name, format = name } of TOOLS) expect(FORMATS.map((known) => known.name)).toContain(format);
  });

  test.for(Object.keys(EVAL_PROJECTS))('finds %s, and gates what it uploads', async (name) => {
    const { status, stdout, clear, evals, upload, gate } = await init(EVAL_PROJECTS[name]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(`^Found ${name}\\.`)]);
    expect(evals['continue-on-error']).toBe(true);
    expect(gate.with).toMatchObject({ results: upload.with.path, 'base-artifact': upload.with.name });
    expect(`rm -rf ${gate.with.results}`.startsWith(clear.run)).toBe(true);
    expect(upload.with['include-hidden-files'] ?? false).toBe(['reeval', 'DeepEval', 'Google ADK'].includes(name));
    for (const word of evals.run.match(/(?<![$\w])[A-Z_]{4,}/g) ?? []) expect(stdout).toContain(`replace \`${word}\``);
  });

  test.for([
    ['reeval', ['npm ci']],
    ['promptfoo', []],
    ['vitest-evals', ['corepack enable', 'pnpm install --frozen-lockfile']],
    ['LangSmith', ['npm install']],
    ['DeepEval', ['pip install . deepeval']],
    ['SWE-bench', ['pip install -r requirements/evals.txt swebench']],
    ['pytest', ['pip install -r requirements.txt pytest pytest-repeat']],
  ])('installs what %s needs', async ([name, commands]) => {
    const { steps } = await init(EVAL_PROJECTS[name]);
    expect(steps.slice(3, -3).map(({ run }) => run)).toEqual(commands);
  });

  test('the first pull request passes, with only the permissions that the job asks for', async ({ github, action }) => {
    const files = { ...EVAL_PROJECTS.promptfoo, 'results.json': sample('support-agent/promptfoo-category.json') };
    const { cwd, text, workflow, gate } = await init(files);
    expect(parse(text('liftgate.yml'))).toEqual({ failOnRegression: true, intervals: 'strict' });
    expect(workflow.on).toMatchObject({ pull_request: null, push: { branches: ['main'] }, schedule: [{}] });
    expect(workflow.jobs.evals.permissions).toEqual({ contents: 'read', actions: 'read', 'pull-requests': 'write' });
    expect(gate.with['allow-accept']).toBe(true);
    github.permissions = ['contents: read', 'actions: read', 'pull-requests: read', 'pull-requests: write'];
    expect(await action({ cwd, inputs: gate.with })).toMatchObject({ status: 0, outputs: { outcome: 'pass' } });
  });

  test('the bundle writes the same files, and asks git for the branch', async () => {
    const { cwd } = repositoryOn('master');
    const { status, stdout, text } = await init({}, [], repositoryOn('master').cwd);
    expect(await bundledCli(['init'], {}, { cwd, env: { PATH: process.env.PATH } })).toEqual({
      status,
      stdout,
      stderr: '',
    });
    for (const path of [WORKFLOW, 'liftgate.yml']) expect(readFileSync(join(cwd, path), 'utf8')).toBe(text(path));
  });

  test('lists what is left, and OWNER only without --uses', async () => {
    const plain = await init(EVAL_PROJECTS.promptfoo);
    expect(plain.stdout).toMatch(/`OWNER`.*`ANTHROPIC_API_KEY`.*required check/s);
    const named = await init(EVAL_PROJECTS.promptfoo, ['--uses', 'acme/liftgate@v1']);
    expect(named.gate.uses).toBe('acme/liftgate@v1');
    expect(named.stdout + named.text(WORKFLOW)).not.toContain('OWNER');
  });

  test('overwrites nothing, and follows no link', async () => {
    const cwd = folderWith({ ...EVAL_PROJECTS.Jest, [WORKFLOW]: 'name: Mine' });
    symlinkSync('elsewhere.yml', join(cwd, 'liftgate.yml'));
    const { status, stdout, text } = await init({}, [], cwd);
    expect([status, text(WORKFLOW), text('elsewhere.yml')]).toEqual([0, 'name: Mine', '']);
    expect(stdout).toMatch(/Left `.github\/workflows\/evals.yml` alone.*Left `liftgate.yml` alone/s);
  });

  test.for([
    ['no tool', { 'package.json': {} }, [], 'No eval tool was found'],
    ['a broken package.json', { 'package.json': '{' }, [], '`package.json` is not a valid package file'],
    ['a missing file', {}, ['gone.json'], '`gone.json` is not a file'],
    ['a folder', { 'out/a.json': '[]' }, ['out'], '`out` is not a file'],
    ['a file that is no results', { 'a.json': { a: 1 } }, ['a.json'], 'is in no format'],
    ['two files', {}, ['a.json', 'b.json'], 'takes one results file'],
    ['a table elsewhere', {}, [fixture('more/ragas/after.csv')], 'is outside this folder'],
    ['an expression', { [EXPRESSION]: 'case,passed\na,1' }, [EXPRESSION], 'as a pattern or an expression'],
    ['an action with no version', EVAL_PROJECTS.Jest, ['--uses', 'acme/liftgate'], '`uses` cannot be'],
    ['a file in the way', { ...EVAL_PROJECTS.Jest, '.github': '' }, [], 'cannot be written'],
  ])('refuses %s, and writes nothing', async ([, files, args, complaint]) => {
    const { status, stderr, cwd } = await init(files, args);
    expect([status, stderr]).toEqual([2, expect.stringContaining(complaint)]);
    expect(readdirSync(cwd)).toHaveLength(Object.keys(files).length);
  });
});

describe('liftgate init RESULTS', () => {
  test.for([
    ['reeval', join(ROOT, 'examples/results/record.json'), {}],
    ['promptfoo', fixture('promptfoo/two-prompts-repeat4.jsonl'), EVAL_PROJECTS.reeval],
    ['DeepEval', fixture('more/deepeval/after.json'), {}],
    ['pytest', fixture('junit/pytest-repeat.xml'), EVAL_PROJECTS['Inspect AI']],
    ['Jest', fixture('vitest-jest/jest.json'), EVAL_PROJECTS.Jest],
  ])('recognises %s', async ([name, path, files]) => {
    expect((await init(files, [path])).stdout).toContain(`as the results of ${name}.`);
  });

  test('puts the proposed columns in a policy that reads the table', async () => {
    const files = { 'out/scores.csv': sample('support-agent/homemade-main.csv') };
    const { cwd, stdout, text, gate } = await init(files, ['./out/scores.csv']);
    expect(parse(text('liftgate.yml')).columns).toContain('case=');
    expect([gate.with.results, stdout]).toEqual(['out/scores.csv', expect.stringContaining('which is a guess')]);
    const flags = ['--base', 'out/scores.csv', '--config', 'liftgate.yml'];
    const judged = await cli([fixture('support-agent/homemade-pr.csv'), ...flags], {}, { cwd });
    expect(judged).toMatchObject({ status: 1, stdout: expect.stringContaining('the pass rate fell') });
  });

  test('leaves the columns to the user where it has no guess', async () => {
    const { stdout, text } = await init({ 'a.csv': 'one,two\nred,blue\n' }, ['a.csv']);
    expect(stdout).toContain('Set `columns` in `liftgate.yml`');
    expect(text('liftgate.yml')).not.toContain('columns');
  });

  test.for(["it's #1: $(touch x).csv", '-rf.csv', '!a.csv', 'true'])('the path %s stays text', async (path) => {
    const { cwd, clear, gate } = await init({ [path]: 'case,passed\na,1\n' }, [`./${path}`]);
    expect(join(gate.with.results)).toBe(path);
    execFileSync('bash', ['-ec', clear.run], { cwd });
    expect(readdirSync(cwd).sort()).toEqual(['.github', 'liftgate.yml']);
  });
});

describe('the default branch', () => {
  test.for([
    ['release/1.0', 'release/1.0'],
    ['1.10', '1.10'],
    ["#it's,{x}", "#it's,{x}"],
    ['!c++', '\\!c\\+\\+'],
  ])("is origin's, and %s stays text", async ([branch, filter]) => {
    const { cwd, git } = repositoryOn('main');
    git('symbolic-ref', 'refs/remotes/origin/HEAD', `refs/remotes/origin/${branch}`);
    expect((await init({}, [], cwd)).workflow.on.push.branches).toEqual([filter]);
  });

  test('is a usual name, and never just the branch that is checked out', async () => {
    const { cwd, git } = repositoryOn('master');
    git('switch', '--quiet', '--create', 'feature');
    expect((await init({}, [], cwd)).workflow.on.push.branches).toEqual(['master']);
    expect((await init({}, [], repositoryOn('feature').cwd)).stdout).toContain('If it is not `main`');
  });

  test('a folder below the root is told that GitHub will not look there', async () => {
    const { cwd } = repositoryOn('main', { 'evals/promptfooconfig.yaml': '' });
    expect((await init({}, [], join(cwd, 'evals'))).stdout).toContain("at the repository's root");
  });
});
