import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { TOOL_SETUPS } from '../../src/init/project.js';
import { bundledCli, RUN_ID, test } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { EVAL_PROJECTS, LAYOUTS } from '../support/eval-projects.js';
import { BASE, HEAD, REPOSITORY } from '../support/fake-github.js';
import { fixture, folderWith, ROOT, zipOf } from '../support/files.js';
import { rows } from '../support/results.js';
import { stepsOf } from '../support/workflow.js';
import { init, WORKFLOW } from './init.js';

const EXPRESSION = `\${{ a }}.csv`;
const PLAIN_POLICY = { failOnRegression: true, intervals: 'strict' };
const sample = (path) => readFileSync(fixture(path));

function repositoryOn(branch, files = EVAL_PROJECTS.promptfoo) {
  const cwd = folderWith(files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd });
  git('init', '--quiet', '--initial-branch', branch);
  git('commit', '--quiet', '--allow-empty', '--message', 'Start');
  return { cwd, git };
}

describe('liftgate init', () => {
  test('every tool has a sample project', () => {
    expect(Object.keys(EVAL_PROJECTS)).toEqual(TOOL_SETUPS.map(({ name }) => name));
  });

  test.for(Object.keys(EVAL_PROJECTS))('finds %s, and gates what it uploads', async (name) => {
    const { status, stdout, text, workflow, clear, evals, upload, gate } = await init(EVAL_PROJECTS[name]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(`^Found ${name}\\.`)]);
    expect(evals['continue-on-error']).toBe(true);
    expect(gate.with).toMatchObject({
      artifact: upload.with.name,
      'html-outputs': true,
    });
    const [, cleared] = /^rm -rf (\S+)$/.exec(clear.run);
    expect(`${upload.with.path}/`.startsWith(`${cleared}/`)).toBe(true);
    expect(upload.with['include-hidden-files'] ?? false).toBe(['reeval', 'DeepEval', 'Google ADK'].includes(name));
    for (const word of evals.run.match(/(?<![$\w])[A-Z_]{4,}/g) ?? []) expect(stdout).toContain(`replace \`${word}\``);

    const hasBase = !['claude plugin eval', 'skill-creator'].includes(name);
    const isRechecked = /^(promptfoo|claude plugin eval|Inspect AI|vitest-evals|pytest|Vitest|Jest)$/.test(name);
    const isRenewed = hasBase && !isRechecked;
    expect({
      base: gate.with['base-artifact'],
      isRechecked: 'recheck' in gate.with,
      allowsNoBase: 'allow-missing-base' in gate.with,
      hasSchedule: text('.github/workflows/evals-schedule.yml').includes('cron'),
      events: Object.keys(workflow.on),
    }).toEqual({
      base: hasBase ? upload.with.name : undefined,
      isRechecked,
      allowsNoBase: isRenewed,
      hasSchedule: isRenewed,
      events: ['pull_request', 'merge_group', ...(hasBase ? ['push'] : []), ...(isRenewed ? ['workflow_call'] : [])],
    });
    if (isRechecked) expect([evals.run.startsWith(gate.with.recheck), gate.env]).toEqual([true, evals.env]);
  });

  test('cancelling stops the job that buys attempts, and the required one passes only after two successes', async () => {
    const { compare, gate } = (await init(EVAL_PROJECTS.promptfoo)).workflow.jobs;
    expect([compare.if, gate.if]).toEqual([
      expect.stringContaining('!cancelled()'),
      expect.stringContaining('always()'),
    ]);
    const passes = (EVALS, COMPARE) =>
      spawnSync('/bin/bash', ['-ec', gate.steps[0].run], { env: { EVALS, COMPARE } }).status === 0;
    expect(passes('success', 'success')).toBe(true);
    for (const result of ['failure', 'cancelled', 'skipped'])
      expect([passes(result, 'success'), passes('success', result)]).toEqual([false, false]);
  });

  test('`claude plugin eval` gets a runner on which its sandbox works, in both jobs', async () => {
    const { evals, compare } = (await init(EVAL_PROJECTS['claude plugin eval'])).workflow.jobs;
    for (const job of [evals, compare]) {
      expect(job['runs-on']).toBe('ubuntu-24.04');
      expect(job.steps).toContainEqual({ run: 'sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0' });
    }
  });

  test.for([
    ['reeval', ['npm ci'], ['CURSOR_API_KEY']],
    ['promptfoo', [], ['ANTHROPIC_API_KEY']],
    ['LangSmith', ['npm install'], ['OPENAI_API_KEY']],
    [
      'Evalite',
      ['npm install --global corepack', 'corepack enable', 'yarn install --frozen-lockfile'],
      ['OPENAI_API_KEY'],
    ],
    ['DeepEval', ['pipx install uv', 'uv sync'], ['OPENAI_API_KEY']],
    ['SWE-bench', ['pip install -r requirements/evals.txt swebench'], []],
    [
      'Inspect AI',
      ['python -m venv .venv', '.venv/bin/pip install -r requirements.txt inspect-ai openai'],
      ['OPENAI_API_KEY'],
    ],
    ['lm-evaluation-harness', ["pip install -r requirements-dev.txt lm-eval 'lm-eval[api]'"], ['OPENAI_API_KEY']],
  ])('gives %s its packages and keys', async ([name, commands, keys]) => {
    const { installs, evals } = await init(EVAL_PROJECTS[name]);
    expect([installs.map(({ run }) => run), Object.keys(evals.env ?? {})]).toEqual([commands, keys]);
  });

  const VITEST = '--reporter=json --outputFile=results.json';

  test.for([
    ['vitest-evals as its guide has it', '.nvmrc', 'npm ci', `npm run evals -- ${VITEST}`, 'npm run evals'],
    [
      'an eval config and no script',
      '24',
      'bun install --frozen-lockfile',
      `bunx vitest run --config vitest.evals.config.mts ${VITEST}`,
    ],
    [
      'a script with flags of its own',
      'package.json',
      'yarn install --immutable',
      'yarn run promptfoo eval -c evals/support.yaml --no-cache --output results.json',
    ],
    [
      'a config in a folder',
      '24',
      'npm ci',
      'npx promptfoo eval --config evals/promptfooconfig.yaml --no-cache --output results.json',
    ],
    [
      'a pnpm workspace',
      '24',
      'pnpm install --frozen-lockfile',
      `pnpm run evals ${VITEST}`,
      'cd packages/evals && pnpm run evals',
    ],
    [
      'a uv application',
      '3.13',
      'uv sync --locked --group evals',
      'uv run --no-sync pytest evals --junitxml results.xml',
    ],
    [
      'a Poetry application',
      '3.11',
      'poetry install --no-root --with evals',
      'poetry run deepeval test run tests/evals -r 4 -i',
    ],
    [
      'Inspect in a folder',
      '.python-version',
      '.venv/bin/pip install -r requirements.txt inspect-ai anthropic',
      '.venv/bin/inspect eval tasks.py --model MODEL --log-dir logs',
      'cd bench && .venv/bin/inspect eval tasks.py --model MODEL',
    ],
    ['a Makefile', '3.12', 'pip install -r requirements.txt ragas', 'make evals'],
  ])("follows the team's own set-up: %s", async ([name, version, install, command, recheck]) => {
    const { setUp, installs, evals, gate } = await init(LAYOUTS[name]);
    expect([Object.values(setUp.with), installs.at(-1).run, evals.run]).toEqual([[version], install, command]);
    if (recheck) expect(gate.with).toMatchObject({ recheck, 'recheck-setup': expect.stringContaining(install) });
  });

  test('a workspace is installed at its root, and its evals run in their folder', async () => {
    const { installs, evals, upload } = await init(LAYOUTS['a pnpm workspace']);
    expect([installs.at(-1)['working-directory'], evals['working-directory'], upload.with.path]).toEqual([
      undefined,
      'packages/evals',
      'packages/evals/results.json',
    ]);
  });

  test('says so where it would run every test', async () => {
    const warns = async (files) => (await init(files)).stdout.includes('it runs every test');
    expect([await warns(EVAL_PROJECTS.Vitest), await warns(LAYOUTS['vitest-evals as its guide has it'])]).toEqual([
      true,
      false,
    ]);
  });

  test('with repeats, the first pull request passes and a merge queue is compared, on the permissions asked for', async ({
    github,
    action,
  }) => {
    const { cwd, workflow, gate } = await init(EVAL_PROJECTS.Evalite);
    github.permissions = Object.entries(workflow.jobs.compare.permissions).flatMap(([scope, level]) => [
      `${scope}: read`,
      `${scope}: ${level}`,
    ]);
    github.addArtifact(
      RUN_ID,
      'eval-results',
      zipOf({ 'results.json': sample('support-agent/promptfoo-category.json') }),
    );
    expect(await action({ cwd, inputs: gate.with })).toMatchObject({ status: 0, outputs: { outcome: 'pass' } });
    expect(github.comments[0].body).toContain(
      `[HTML report](<${github.api.url}/${REPOSITORY.full_name}/actions/runs/${RUN_ID}#artifacts>)`,
    );

    github.addRun(10, { head_sha: BASE });
    github.addArtifact(10, 'eval-results', zipOf({ 'results.json': sample('support-agent/promptfoo-main.json') }));
    const payload = { merge_group: { head_sha: HEAD, base_sha: BASE, base_ref: 'refs/heads/main' } };
    expect(await action({ cwd, inputs: gate.with, event: 'merge_group', payload })).toMatchObject({
      status: 1,
      outputs: { outcome: 'fail' },
    });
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
    expect(plain.stdout).toMatch(/`OWNER`.*`ANTHROPIC_API_KEY`.*required check.*forks and from Dependabot/s);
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
    const { cwd, stdout, text, upload } = await init(files, ['./out/scores.csv']);
    expect(parse(text('liftgate.yml')).columns).toContain('case=');
    expect([upload.with.path, stdout]).toEqual(['out/scores.csv', expect.stringContaining('which is a guess')]);
    const flags = ['--base', 'out/scores.csv', '--config', 'liftgate.yml'];
    const judged = await cli([fixture('support-agent/homemade-pr.csv'), ...flags], {}, { cwd });
    expect(judged).toMatchObject({ status: 1, stdout: expect.stringContaining('the pass rate fell') });
  });

  test('starts with a rule for each safety check that always passes, and a budget where there is a cost', async () => {
    const run = (leaks, cost) =>
      [0, 1, 2].map((at) => ({
        case: at,
        passed: true,
        cost,
        checks: { no_pii: at >= leaks, not_toxic: at > 0, polite: true },
      }));
    const { cwd, text } = await init({ 'a.json': run(0, 0.01), 'leaks.json': run(1, 0.01) }, ['a.json']);
    expect(parse(text('liftgate.yml')).rules).toEqual([
      { check: 'no_pii', gate: 'all' },
      { effort: 'cost', maxIncrease: '25%' },
    ]);
    expect((await cli(['compare', 'a.json', 'leaks.json', '--config', 'liftgate.yml'], {}, { cwd })).status).toBe(1);
    expect(parse((await init({ 'a.json': run(1) }, ['a.json'])).text('liftgate.yml'))).toEqual(PLAIN_POLICY);
  });

  test("holds a table's safety column, and names the columns that nothing reads", async () => {
    const table = 'id,is_correct,no_pii,toxicity\na,True,True,0.1\nb,False,True,0.2\n';
    const { stdout, text } = await init({ 'a.csv': table }, ['a.csv']);
    expect(parse(text('liftgate.yml')).rules).toEqual([{ check: 'no_pii', gate: 'all' }]);
    expect(stdout).toContain('Nothing reads `toxicity`');
  });

  test('has lines to uncomment, which the policy file then takes', async () => {
    const policy = (await init(EVAL_PROJECTS.Jest)).text('liftgate.yml').replace(/^# (?=[a-z ])/gm, '');
    expect(Object.keys(parse(policy))).toEqual(['failOnRegression', 'intervals', 'failOnEvalChange', 'protect']);
    const files = { 'a.json': [{ case: 'refund', passed: true }], 'policy.yml': policy };
    expect((await cli(['compare', 'a.json', 'a.json', '--config', 'policy.yml'], files)).status).toBe(0);
  });

  test('leaves the columns to the user where it has no guess', async () => {
    const { stdout, text } = await init({ 'a.csv': 'one,two\nred,blue\n' }, ['a.csv']);
    expect(stdout).toContain('Set `columns` in `liftgate.yml`');
    expect(parse(text('liftgate.yml'))).toEqual(PLAIN_POLICY);
  });

  test.for(["it's #1: $(touch x).csv", '-rf.csv', '!a.csv', 'true'])('the path %s stays text', async (path) => {
    const { cwd, clear, upload } = await init({ [path]: 'case,passed\na,1\n' }, [`./${path}`]);
    expect(join(upload.with.path)).toBe(path);
    execFileSync('bash', ['-ec', clear.run], { cwd });
    expect(readdirSync(cwd).sort()).toEqual(['.github', 'liftgate.yml']);
  });
});

describe("a team's own script", () => {
  const results = { 'results.json': rows({ a: { q1: 'PP', q2: 'PF' } }) };
  const script = 'write(LIFTGATE_OUTPUT)';

  test.for([
    [{ 'package.json': { scripts: { evals: 'node run.cjs' } }, 'run.cjs': script }, 'npm run evals'],
    [{ 'requirements.txt': 'openai', 'bench/run.py': script }, '.venv/bin/python bench/run.py'],
    [{ 'requirements.txt': 'openai', 'run.mjs': script }, 'node run.mjs'],
    [{ 'run.sh': script }, 'bash run.sh'],
  ])('that reads the variables is rechecked: %$', async ([files, command]) => {
    const { evals, gate } = await init({ ...results, ...files }, ['results.json']);
    expect([evals.run, gate.with.recheck]).toEqual([
      `LIFTGATE_OUTPUT=results.json LIFTGATE_REPEAT=2 ${command}`,
      command,
    ]);
  });

  test('that does not is not, whatever vendored code reads', async () => {
    const files = { 'package.json': { scripts: { evals: 'node run.cjs' } }, 'run.cjs': '', 'vendor/gate.js': script };
    const { evals, gate } = await init({ ...results, ...files }, ['results.json']);
    expect([evals.run, gate.with.recheck]).toEqual(['npm run evals', undefined]);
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

  test('from a folder below the root, the workflow goes to the root and runs in that folder', async () => {
    const { cwd } = repositoryOn('main', { 'evals/promptfooconfig.yaml': '' });
    await init({}, [], join(cwd, 'evals'));
    expect(stepsOf(parse(readFileSync(join(cwd, WORKFLOW), 'utf8'))).evals['working-directory']).toBe('evals');
  });
});
