import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { execute, RUN_ID, test } from '../support/bundle.js';
import { cli } from '../support/cli.js';
import { EVAL_PROJECTS, LAYOUTS } from '../support/eval-projects.js';
import { fixture, fixtureJson, folderWith, zipOf } from '../support/files.js';
import { gitIn } from '../support/repository.js';
import { control, recordOf, rows, tries, variant } from '../support/results.js';
import { pathWith } from '../support/stand-ins.js';
import { init } from './init.js';

const LIFT_POLICY = { gate: 'lift-only', compare: { gate: 'variants', minLift: 0 } };
const SCRIPT = { 'evals.cjs': 'write(process.env.LIFTGATE_OUTPUT)' };
const policyOf = ({ text }) => parse(text('liftgate.yml'));
const fromRows = (results, files = SCRIPT) => init({ ...files, 'a.json': results }, ['a.json']);

function repositoryOf(files) {
  const cwd = folderWith(files);
  gitIn(cwd)('init');
  return cwd;
}

describe('where no name says which arm is the control', () => {
  const files = { 'a.json': fixtureJson('promptfoo/two-prompts-repeat4.json') };

  test('it says how to name one', async () => {
    const written = await init(files, ['a.json']);
    expect(written.stdout).toMatch(/No arm of `plain`.*`with-rule`.* `--control NAME`/);
    expect(policyOf(written).failOnRegression).toBe(true);
  });

  test('--control gives a lift gate that judges those results', async () => {
    const written = await init(files, ['a.json', '--control', 'plain']);
    expect(policyOf(written)).toEqual({ control: 'plain', ...LIFT_POLICY });
    expect(written.stdout).not.toContain('--control');
    expect([written.evals.run, written.gate.with['recheck-base']]).toEqual([
      expect.stringContaining('--repeat 4'),
      'none',
    ]);
    const { status, stdout } = await cli(['a.json'], {}, { cwd: written.cwd });
    expect([status, stdout]).toEqual([0, expect.stringContaining('with-rule helped')]);
  });

  test('--control needs no results', async () => {
    const written = await init({ 'promptfooconfig.yaml': 'prompts: [a, b]' }, ['--control', 'a']);
    expect(policyOf(written)).toEqual({ control: 'a', ...LIFT_POLICY });
  });

  test('a control that names nothing is refused before anything is written', async () => {
    const { status, stderr, text } = await init(files, ['a.json', '--control', 'plane']);
    expect([status, stderr, text('liftgate.yml')]).toEqual([2, expect.stringContaining('names nothing'), '']);
  });
});

describe('where the evals have a control', () => {
  const costly = (passes) =>
    rows({ control: tries(8, 24), skill: tries(passes, 24) }, (arm, at) => ({
      cost: (arm === 'skill' ? 0.08 : 0.04) + at / 1e4,
    }));

  test('the policy passes a skill that helps at twice the cost, and blocks a useless one', async () => {
    const written = await fromRows(costly(21), { 'useless.json': costly(8) });
    const statusOf = async (file) => (await cli([file], {}, { cwd: written.cwd })).status;
    expect([policyOf(written), await statusOf('a.json'), await statusOf('useless.json')]).toEqual([LIFT_POLICY, 0, 1]);
  });

  test('the recheck has a budget and needs no base, and the price is told', async () => {
    const { stdout, gate } = await fromRows(rows({ control: 'PFFFF', skill: 'PPPPF' }, { cost: 0.1 }));
    // 5 × 10 + 200 attempts, at 10 cents each.
    expect(gate.with).toMatchObject({
      recheck: 'node evals.cjs',
      'recheck-base': 'none',
      'recheck-budget': '250, $25',
    });
    expect(stdout).toContain('at least 10 attempts (about $1.00), and at most 260 attempts (about $26).');
  });

  test('with no cost the budget is in attempts, and with no recheck the price is fixed', async () => {
    const results = rows({ control: 'PFFFF', skill: 'PPPPF' });
    expect((await fromRows(results)).gate.with['recheck-budget']).toBe('250');
    const { stdout, gate } = await fromRows(results, {});
    expect([stdout, gate.with.recheck]).toEqual([expect.stringContaining('costs 10 attempts.'), undefined]);
  });

  test('the price is of the repeats that the workflow asks for', async () => {
    const { stdout, evals } = await init({ 'a.json': recordOf(control('F'), variant('P')) }, ['a.json']);
    expect([evals.run, stdout]).toEqual(['npx reeval run --runs 4', expect.stringContaining('at least 8 attempts')]);
  });

  test.for([
    [3, 1, undefined],
    [4, 1, true],
    [4, 6, undefined],
  ])('%i evals of %i cases have `pool`: %s', async ([evals, cases, pool]) => {
    const arms = { control: Array(cases).fill('PF'), skill: Array(cases).fill('PP') };
    const results = Array.from({ length: evals }, (_, at) => rows(arms, { eval: `eval ${at}` })).flat();
    expect(policyOf(await fromRows(results)).compare.pool).toBe(pool);
  });

  test('a safety check that only the control fails is held', async () => {
    const results = rows({ control: 'FFFF', skill: 'PPPP' }, (arm) => ({ checks: { no_pii: arm === 'skill' } }));
    const written = await fromRows(results);
    expect(policyOf(written).rules).toEqual([{ check: 'no_pii', gate: 'all' }]);
    expect((await cli(['a.json'], {}, { cwd: written.cwd })).status).toBe(0);
  });

  test('an eval that has none is held to the base, and the others to their lift', async () => {
    const run = (skill, plain) => [
      ...rows({ control: tries(2, 20), skill: tries(skill, 20) }, { eval: 'greets', cost: 1 }),
      ...rows({ default: tries(plain, 20) }, { eval: 'builds', cost: 1 }),
    ];
    const written = await fromRows(run(18, 20), { ...SCRIPT, 'useless.json': run(2, 20), 'broken.json': run(18, 0) });
    const statusOf = async (file, base) => (await cli([file, '--base', base], {}, { cwd: written.cwd })).status;
    expect([
      await statusOf('a.json', 'a.json'),
      await statusOf('useless.json', 'useless.json'),
      await statusOf('broken.json', 'a.json'),
    ]).toEqual([0, 1, 1]);
    expect([policyOf(written).rules, written.gate.with['base-artifact']]).toEqual([undefined, 'eval-results']);
  });

  test.for([
    ['a plugin', EVAL_PROJECTS['claude plugin eval'], true],
    ['skill-creator', EVAL_PROJECTS['skill-creator'], true],
    ['reeval with `compare`', LAYOUTS['a lift in a package'], true],
    ['reeval with a plain eval too', { ...LAYOUTS['a lift in a package'], 'packages/skills/b.eval.ts': '' }, false],
  ])('is told without results, for %s', async ([, files, isLift]) => {
    expect(policyOf(await init(files)).gate).toBe(isLift ? 'lift-only' : undefined);
  });
});

describe('in a monorepo', () => {
  const reevalIn = (folder) => ({ [`${folder}/package.json`]: { devDependencies: { reeval: '*' } } });

  test.for([
    ['reeval', { ...reevalIn('packages/api'), ...reevalIn('packages/skills') }, recordOf(control('F'), variant('P'))],
    ['a script', { 'packages/skills/package.json': {}, 'packages/skills/a.js': SCRIPT['evals.cjs'] }, rows({ a: 'P' })],
  ])('%s runs in the package that holds the results', async ([, files, results]) => {
    const all = { 'package.json': {}, ...files, 'packages/skills/a.json': results };
    const fromRoot = await init({}, ['packages/skills/a.json'], repositoryOf(all));
    expect(fromRoot.evals['working-directory']).toBe('packages/skills');
    expect(fromRoot.gate.with.recheck).toMatch(/^cd packages\/skills && /);
    expect((await init({}, ['a.json'], repositoryOf(all), 'packages/skills')).workflow).toEqual(fromRoot.workflow);
  });

  test('a plugin runs in its folder', async () => {
    const { evals, upload } = await init({ 'plugins/greeter/.claude-plugin/plugin.json': {} });
    expect([evals['working-directory'], upload.with.path]).toEqual([
      'plugins/greeter',
      'plugins/greeter/evals/results/*/aggregate-result.json',
    ]);
  });

  test("the recheck drives reeval in its package, from the first job's artifact", async ({ github, action }) => {
    const project = {
      version: 2,
      evals: [{ name: 'greets', file: 'a.eval.ts', arms: { plain: 'PFFF', skill: 'PPPF' } }],
    };
    const cwd = repositoryOf({ ...LAYOUTS['a lift in a package'], 'packages/skills/project.json': project });
    const { evals, gate } = await init({}, [], cwd);
    const env = { PATH: pathWith({ npx: `shift; exec node ${fixture('recheck/reeval.cjs')} "$@"` }) };
    await execute('bash', ['-c', evals.run], { cwd: join(cwd, evals['working-directory']), env });
    const records = join(cwd, 'packages/skills/.reeval/runs');
    const [name] = readdirSync(records);
    github.addArtifact(RUN_ID, 'eval-results', zipOf({ [name]: readFileSync(join(records, name)) }));
    // The stand-in numbers its runs by the files here. The second job has none of the first's records.
    renameSync(join(records, name), join(records, 'taken'));

    const { status, report, stdout } = await action({ cwd, inputs: gate.with, env });
    expect([status, report.recheck.status, report.recheck.attempts > 0], stdout).toEqual([0, 'done', true]);
  });
});
