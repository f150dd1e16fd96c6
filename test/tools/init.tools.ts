// The commands that `init` writes, with the real tools.
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { bundledCli, execute, RUN_ID, test } from '../support/bundle.js';
import { pullRequest } from '../support/fake-github.js';
import { folderWith, ROOT, zipOf } from '../support/files.js';
import { pathWith } from '../support/stand-ins.js';
import { stepsOf } from '../support/workflow.js';
import { FLAKY, OFFLINE, projectOf } from './projects.js';

const placeOf = (program) => String(execSync(`command -v ${program}`)).trim();
const PACKAGES = join(dirname(placeOf('promptfoo')), '..');
/** Only the download is stood in for. */
const NPM = `if [ "$1" = ci ]; then ln -s "${PACKAGES}" node_modules; else exec "${placeOf('npm')}" "$@"; fi`;

/** Runs the evals job's commands, and then the gate's step on what they wrote. */
async function bothJobs({ cwd, git, headCommit }, env, { github, action }, skipped = []) {
  expect(Object.keys(networkInterfaces())).toEqual(['lo']);
  await bundledCli(['init'], {}, { cwd, env });
  const { installs, evals, upload, gate } = stepsOf(
    parse(readFileSync(join(cwd, '.github/workflows/evals.yml'), 'utf8')),
  );
  git('switch', '--detach', 'main');
  git('merge', '--no-ff', '--no-edit', 'feature');
  for (const { run } of installs.filter((step) => !skipped.includes(step.run))) {
    const { status, stderr } = await execute('bash', ['-ec', run], { cwd, env });
    expect(status, stderr).toBe(0);
  }
  await execute('bash', ['-ec', evals.run], { cwd, env: { ...env, HICCUP: FLAKY } });
  github.addArtifact(
    RUN_ID,
    upload.with.name,
    zipOf({ [upload.with.path]: readFileSync(join(cwd, upload.with.path)) }),
  );
  const payload = { pull_request: pullRequest({ sha: headCommit }) };
  const { status, report, stdout } = await action({ cwd, inputs: gate.with, payload, env });
  expect([status, report.suites[0]?.cases], stdout).toEqual([1, 6]);
  // A case's check is a suspect too, beside its pass rate.
  const passRates = report.recheck.cases.filter(({ kind }) => kind === 'rate');
  expect(passRates.map(({ state }) => state).sort()).toEqual(['broke', 'noise']);
}

test.concurrent.for(['promptfoo', 'vitest-evals'])(
  '%s runs its six evals and no unit test, and the gate finds the broken one',
  async (tool, { github, action }) => {
    const project = projectOf(tool, {
      'package-lock.json': '{}',
      ...(tool === 'promptfoo' && { 'package.json': { devDependencies: { promptfoo: '*' } } }),
    });
    await bothJobs(project, { ...OFFLINE, PATH: pathWith({ npm: NPM }), HOME: folderWith() }, { github, action });
  },
);

test('a uv application that is no package is installed, with the group that holds its evals', async ({
  github,
  action,
}) => {
  // With no registry, pytest comes from a wheel of our own, which starts the real one.
  const about = 'pytest-9.0.0.dist-info';
  const wheel = zipOf({
    'start_pytest.py': `import os, sys\ndef main():\n    os.execv("${placeOf('pytest')}", ["pytest", *sys.argv[1:]])\n`,
    [`${about}/METADATA`]: 'Metadata-Version: 2.1\nName: pytest\nVersion: 9.0.0\n',
    [`${about}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${about}/entry_points.txt`]: '[console_scripts]\npytest = start_pytest:main\n',
    [`${about}/RECORD`]: '',
  });
  const files = {
    'pytest-9.0.0-py3-none-any.whl': wheel,
    'pyproject.toml': [
      '[project]\nname = "agent"\nversion = "1"\nrequires-python = ">=3.10"',
      '[dependency-groups]\nevals = ["pytest"]',
      '[tool.uv.sources]\npytest = { path = "pytest-9.0.0-py3-none-any.whl" }',
    ].join('\n'),
  };
  const env = { ...OFFLINE, PATH: process.env.PATH, HOME: folderWith(), UV_OFFLINE: '1' };
  const cwd = folderWith(files);
  await execute('uv', ['lock'], { cwd, env });
  const project = projectOf('pytest', { ...files, 'uv.lock': readFileSync(join(cwd, 'uv.lock')) });
  await bothJobs(project, env, { github, action }, ['pipx install uv']);
});

test("the example workflow's step rechecks with the real promptfoo", async ({ action }) => {
  const { steps } = parse(readFileSync(join(ROOT, 'examples/workflows/recheck.yml'), 'utf8')).jobs.evals;
  const { 'base-artifact': _, ...inputs } = steps.at(-1).with;
  const { cwd, baseCommit } = projectOf('promptfoo');
  const env = { ...OFFLINE, PATH: pathWith({ npm: NPM }), HOME: folderWith() };
  await execute('bash', ['-c', `npm ci && ${inputs.recheck} --output ${inputs.results}`], { cwd, env });
  const pull = pullRequest();
  const { status, report } = await action({
    cwd,
    inputs,
    env,
    payload: { pull_request: { ...pull, base: { ...pull.base, sha: baseCommit } } },
  });
  expect([status, report.recheck.cases]).toMatchObject([1, [{ state: 'broke' }]]);
});
