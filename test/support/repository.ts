// Real git repositories, with `main` and a branch that changes it.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { cli } from './cli.js';
import { fixture, folderWith, jsonLines } from './files.js';

export function gitIn(cwd) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  return (...args) => execFileSync('git', [...identity, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
}

export function repositoryWith(onMain, changed, untracked = {}) {
  const cwd = folderWith(onMain);
  const git = gitIn(cwd);
  const commit = () => {
    git('add', '.');
    git('commit', '--allow-empty', '-m', 'work');
    return git('rev-parse', 'HEAD');
  };
  git('init', '-b', 'main');
  const baseCommit = commit();
  git('switch', '-c', 'feature');
  cpSync(folderWith(changed), cwd, { recursive: true });
  const headCommit = commit();
  cpSync(folderWith(untracked), cwd, { recursive: true });
  return { cwd, git, baseCommit, headCommit };
}

export const steady = (count, letter = 'P', name = 'steady') =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${name} ${index}`, letter]));

export function rowOf(name, letter) {
  return {
    case: name,
    outcome: { F: 'fail', f: 'fail', E: 'error' }[letter] ?? 'pass',
    checks: { polite: !'pf0'.includes(letter) },
    scores: /\d/.test(letter) ? { tone: letter / 10 } : undefined,
  };
}

const firstRun = (model) => jsonLines(Object.entries(model).map(([name, [letter]]) => rowOf(name, letter)));

const afterFirst = (model) =>
  Object.fromEntries(Object.entries(model).map(([name, letters]) => [name, letters.slice(1) || letters]));

/**
 * A repository whose evals are `fixtures/recheck/evals.cjs`, with both first runs on disk. Each side maps cases
 * to attempts, of which the first is the first run's. `head` holds only what differs.
 */
export function evalRepository(base, changes, files = {}) {
  const head = { ...base, ...changes };
  const repository = repositoryWith(
    { 'evals.cjs': readFileSync(fixture('recheck/evals.cjs')), 'model.json': afterFirst(base) },
    { 'model.json': afterFirst(head) },
    { 'base.jsonl': firstRun(base), 'head.jsonl': firstRun(head), ...files },
  );
  const { cwd, git } = repository;
  const log = join(folderWith(), 'calls');
  const command = `node evals.cjs ${log}`;
  const state = () => [
    git('worktree', 'list'),
    git('config', '--local', '--list'),
    git('status', '--porcelain'),
    git('branch'),
    readFileSync(join(cwd, 'head.jsonl'), 'utf8'),
  ];
  const before = state();
  const calls = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : []);

  const expectNothingLeft = () => {
    expect(state()).toEqual(before);
    for (const call of calls().filter(({ side }) => side === 'base')) expect(existsSync(call.cwd)).toBe(false);
  };

  async function recheck({ recheck: typed = command, stored = true, flags = [] } = {}) {
    const comment = join(folderWith(), 'comment.md');
    const args = ['head.jsonl', ...(stored ? ['--base', 'base.jsonl'] : []), '--recheck', typed, ...flags];
    const { status, stdout, stderr } = await cli([...args, '--format', 'json', '--output', comment], {}, { cwd });
    expectNothingLeft();
    if (!stdout) return { status, stderr };
    const markdown = readFileSync(comment, 'utf8');
    const report = JSON.parse(stdout);
    const states = Object.fromEntries(report.recheck?.cases.map((each) => [each.case, each.state]) ?? []);
    return { status, stderr, report, states, markdown, heading: markdown.split('\n')[0] };
  }
  return { ...repository, command, calls, recheck, expectNothingLeft };
}
