import { describe, expect } from 'vitest';
import { test } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { BASE } from '../support/fake-github.js';
import { folderWith, jsonLines } from '../support/files.js';
import { gitIn } from '../support/repository.js';
import { rows } from '../support/results.js';

const RUN = { 'run.jsonl': jsonLines(rows({ only: 'PPPF' }, { eval: 'refunds' })) };
const statusOf = async (policy, ...flags) =>
  (await cli(['run.jsonl', ...flags], { ...RUN, 'liftgate.yml': policy, 'other.yml': 'gate: any' })).status;

test('liftgate.yml is read unless config names another file, or none', async () => {
  expect(await statusOf('gate: 70%')).toBe(0);
  expect(await statusOf('gate: 70%', '--config', 'none')).toBe(1);
  expect(await statusOf('gate: 70%', '--config', 'None')).toBe(1);
  expect(await statusOf('gate: 90%', '--config', 'other.yml')).toBe(0);
  expect(await statusOf('gate: lots')).toBe(2);
});

test('a policy under a near name is a doubt until config settles it', async () => {
  const files = { ...RUN, 'liftgate.yaml': 'gate: any' };
  const outputOf = async (...flags) => (await cli(['run.jsonl', '--gate', '70%', ...flags], files)).stdout;
  expect(await outputOf()).toMatch(/doubt: .?liftgate.yaml.? was not read/);
  for (const config of ['none', 'liftgate.yaml']) expect(await outputOf('--config', config)).not.toContain('doubt');
});

test('its entries override a flag only if config names it', async () => {
  const lenient = 'evals: [{ match: "*", gate: any }]';
  expect(await statusOf(lenient)).toBe(0);
  expect(await statusOf(lenient, '--gate', '90%')).toBe(1);
  expect(await statusOf(lenient, '--gate', '90%', '--config', 'liftgate.yml')).toBe(0);
});

describe('on a pull request', () => {
  const headingOf = async (github, action, cwd, inputs) => {
    await action({ cwd, inputs: { results: 'run.jsonl', ...inputs } });
    return github.comments[0].body.split('\n')[1];
  };

  test('adding the file to pass is a doubt', async ({ github, action }) => {
    const cwd = folderWith({ ...RUN, 'liftgate.yml': 'gate: any' });
    expect(await headingOf(github, action, cwd)).toMatch(/⚠️.*policy/);
    github.files = { [BASE]: { 'liftgate.yml': 'gate: any' } };
    expect(await headingOf(github, action, cwd)).toContain('✅');
  });

  test('deleting it to pass is a doubt, where the repository is checked out', async ({ github, action }) => {
    github.files = { [BASE]: { 'liftgate.yml': 'rules: [{ gate: all, each: true }]' } };
    const cwd = folderWith(RUN);
    expect(await headingOf(github, action, cwd, { gate: 'any' })).toContain('✅');
    gitIn(cwd)('init');
    expect(await headingOf(github, action, cwd, { gate: 'any' })).toMatch(/⚠️.*policy/);
  });
});
