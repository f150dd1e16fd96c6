import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { baseEnvironment } from '../../src/recheck/run/base-environment.js';
import { cloneBase } from '../../src/recheck/run/clone.js';
import { Shell } from '../../src/recheck/run/shell.js';
import { bundledCli } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/files.js';
import { evalRepository, gitIn, repositoryWith, steady } from '../support/repository.js';

const broken = (files) => evalRepository({ refund: 'P', ...steady(11) }, { refund: 'F' }, files);

async function copyOf(checkout, baseCommit, minutes = 5) {
  const scratch = folderWith();
  const [root, shell] = [
    join(scratch, 'base'),
    new Shell(minutes, { openOutput: () => ({ write() {}, close() {} }) }, scratch),
  ];
  await cloneBase({ root: checkout, baseCommit }, root, shell);
  return { root, git: gitIn(root), read: (file) => readFileSync(join(root, file), 'utf8') };
}

function cloned(...flags) {
  const origin = repositoryWith({ prompt: 'old', 'docs/page': 'text' }, { prompt: 'new' });
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('tag', 'v1', 'main');
  const cwd = folderWith();
  gitIn(cwd)('clone', ...flags, `file://${origin.cwd}`, '.');
  return { cwd, origin };
}

describe('the clone', () => {
  test.each([[], ['--depth=2'], ['--filter=blob:none'], ['--filter=tree:0', '--sparse']].map((flags) => [flags]))(
    'of a checkout made with %j is a clean repository at the base',
    async (flags) => {
      const { cwd, origin } = cloned(...flags);
      const { git, read } = await copyOf(cwd, origin.baseCommit);
      expect([read('prompt'), git('status', '--porcelain'), git('describe', '--tags')]).toEqual(['old', '', 'v1']);
      expect([git('log', '--format=%H'), gitIn(cwd)('status', '--porcelain')]).toEqual([origin.baseCommit, '']);
    },
  );

  test('of a shallow checkout has a history that can be walked', async () => {
    const { cwd, origin } = cloned('--depth=1');
    expect((await copyOf(cwd, origin.headCommit)).git('log', '--format=%H')).toBe(origin.headCommit);
  });

  test('can be made from a worktree', async () => {
    const { git, baseCommit } = repositoryWith({ prompt: 'old' }, { prompt: 'new' });
    const worktree = join(folderWith(), 'tree');
    git('worktree', 'add', '--detach', worktree);
    expect((await copyOf(worktree, baseCommit)).read('prompt')).toBe('old');
  });

  test('can fetch a submodule by a relative address', async () => {
    const { origin, cwd } = cloned();
    const library = repositoryWith({ code: 'shared' }, {}).cwd;
    const allowed = ['-c', 'protocol.file.allow=always'];
    gitIn(cwd)(...allowed, 'submodule', 'add', `../${library.split('/').at(-1)}`, 'library');
    gitIn(cwd)('commit', '-m', 'library');
    gitIn(cwd)('submodule', 'deinit', '--all');
    const { git, read } = await copyOf(cwd, gitIn(cwd)('rev-parse', 'HEAD'));
    expect(git('remote', 'get-url', 'origin')).toBe(`file://${origin.cwd}`);
    git(...allowed, 'submodule', 'update', '--init');
    expect([read('library/code'), readdirSync(join(cwd, 'library'))]).toEqual(['shared', []]);
  });

  test("fails with git's last line where files cannot be downloaded", async () => {
    const { cwd, origin } = cloned('--filter=blob:none');
    rmSync(origin.cwd, { recursive: true });
    await expect(copyOf(cwd, origin.baseCommit)).rejects.toThrow(/Git said `fatal: could not fetch/);
  });

  function filtered(smudge) {
    const repository = repositoryWith({ '.gitattributes': 'data filter=large', data: 'pointer' }, {});
    repository.git('config', 'filter.large.smudge', smudge);
    return repository;
  }

  test("goes through the checkout's filters", async () => {
    const { cwd, baseCommit } = filtered('tr a-z A-Z');
    expect((await copyOf(cwd, baseCommit)).read('data')).toBe('POINTER');
  });

  test('is given up when the time runs out', async () => {
    const { cwd, baseCommit } = filtered('sleep 600');
    await expect(copyOf(cwd, baseCommit, 0.02)).rejects.toThrow('`recheck-timeout`');
  });

  test("takes the set-up's hooks and settings, in place of the user's repository", async () => {
    const repository = broken();
    const setup =
      'touch "$(git rev-parse --git-path hooks)/pre-commit"; git config core.hooksPath .husky; git branch made';
    const { status } = await repository.recheck({ flags: ['--recheck-setup', setup] });
    expect([status, existsSync(join(repository.cwd, '.git/hooks/pre-commit'))]).toEqual([1, false]);
  });
});

describe("the base's variables", () => {
  const inCopy = (value, checkout) =>
    baseEnvironment({ ANY: value }, { checkout, root: '/copy', cwd: '/copy' }, folderWith()).ANY;

  test.each([
    ['/project', '/copy'],
    ['/project/prompts/', '/copy/prompts/'],
    ['/usr/lib:/project/lib', '/usr/lib:/copy/lib'],
    ['--require /project/a.js --import=/project/b.js', '--require /copy/a.js --import=/copy/b.js'],
    ['/project/a,/project/b', '/copy/a,/copy/b'],
    ['{"prompts":"/project/prompts"}', '{"prompts":"/copy/prompts"}'],
    ['file:///project/data', 'file:///copy/data'],
    ['sqlite:////project/db', 'sqlite:////copy/db'],
    ['http://project/v1', 'http://project/v1'],
    ['/project-2/a /srv/project', '/project-2/a /srv/project'],
  ])('have %s as %s', (value, expected) => {
    expect(inCopy(value, '/project')).toBe(expected);
  });

  test('follow a link into a checkout with a space in its path', () => {
    const folder = folderWith({ 'my app/prompt': '' });
    symlinkSync(join(folder, 'my app'), join(folder, 'link'));
    expect(inCopy(`${folder}/link/prompt:${folder}/my app/new`, join(folder, 'my app'))).toBe('/copy/prompt:/copy/new');
  });

  test("give Python the copy's code before an installed package, and after the standard library", () => {
    const root = folderWith({ 'src/types.py': '', 'src/json.py': '', 'src/agent.py': 'side = "base"' });
    const head = { PATH: process.env.PATH, PYTHONUSERBASE: folderWith() };
    const python = (code, env) => execFileSync('python3', ['-B', '-c', code], { env, encoding: 'utf8' }).trim();
    const packages = python('import os, site; p = site.getusersitepackages(); os.makedirs(p); print(p)', head);
    writeFileSync(join(packages, 'agent.py'), 'side = "head"');
    const base = baseEnvironment(head, { checkout: '/project', root, cwd: root }, folderWith());
    expect(python('import json, agent; print(json.dumps(agent.side))', base)).toBe('"base"');
  });
});

test("git's own advice is passed on where it refuses the checkout", async () => {
  const { cwd, command } = broken();
  const env = { PATH: process.env.PATH, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_NOSYSTEM: '1' };
  const { status, stderr } = await bundledCli(['head.jsonl', '--recheck', command], {}, { cwd, env });
  expect([status, stderr]).toEqual([2, expect.stringContaining('--add safe.directory')]);
  expect(stderr).not.toContain('fetch-depth');
});

test.each(['strict.yml', 'link.yml'])("the base's policy file is read from git, as %s", async (name) => {
  const { cwd, git, command } = evalRepository({ hard: 'F', ...steady(11) }, {});
  writeFileSync(join(cwd, 'strict.yml'), 'rules: [{ gate: all }]\n');
  symlinkSync('strict.yml', join(cwd, 'link.yml'));
  git('add', '*.yml');
  git('commit', '-m', 'policy');
  writeFileSync(join(cwd, 'strict.yml'), 'failOnWorse: true\n');
  const args = ['head.jsonl', '--base', 'base.jsonl', '--config', name, '--recheck', command, '--recheck-base', 'HEAD'];
  const { stdout } = await cli([...args, '--format', 'json'], {}, { cwd });
  expect(JSON.parse(stdout).findings).toContainEqual(
    expect.objectContaining({ severity: 'doubt', code: 'policy-loosened' }),
  );
});
