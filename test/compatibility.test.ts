// Holds today's code to what each release gave. The fixtures are never regenerated: a release adds a folder.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { ACTION, bundledCli, gating, test } from './support/bundle.js';
import { cli } from './support/cli.js';
import { copyOfFixture, fixture, fixtureJson, ROOT } from './support/files.js';
import { gitIn } from './support/repository.js';
import { rows } from './support/results.js';

/** The dotted path of every field, whichever item of a list has it. */
function fieldsOf(value, above = '') {
  if (Array.isArray(value)) return [...new Set(value.flatMap((item) => fieldsOf(item, above)))];
  const entries = typeof value === 'object' ? Object.entries(value ?? {}) : [];
  return entries.flatMap(([key, inner]) => [above + key, ...fieldsOf(inner, `${above}${key}.`)]);
}

/** Earlier runs were once numbered, and now keep their files' names. */
const withRunsNamed = (output) =>
  output && JSON.parse(JSON.stringify(output).replace(/"run (\d+)"/g, '"runs/run-$1.jsonl"'));

/** Releases before 1.3.0 understate a slide, in a trend and in a report's history alike. */
function withSlidesNear(output) {
  if (output?.history) return { ...output, history: withSlidesNear(output.history) };
  const near = (slide) => ({
    ...slide,
    before: expect.closeTo(slide.before, 1),
    after: expect.closeTo(slide.after, 1),
  });
  return output?.slides ? { ...output, slides: output.slides.map(near) } : output;
}

const DOCUMENTED = parse(readFileSync(fixture('documented-fields.yml'), 'utf8'), { merge: true });

test.for(['liftgate-report', 'liftgate-trend', 'liftgate-plan'])(
  'the manual names every field that is listed for %s',
  (kind) => {
    const manual = readFileSync(`${ROOT}/docs/json-report.md`, 'utf8');
    const named = [...manual.matchAll(/`(\w+)(?:\[\])?`/g)].map(([, name]) => name);
    expect(fieldsOf(DOCUMENTED[kind]).filter((path) => !named.includes(path.split('.').at(-1)))).toEqual([]);
  },
);

/** Commits the folder as `main`, and then the files of its `change/` on a branch. */
function commitAsPullRequest(cwd) {
  const git = gitIn(cwd);
  git('init', '-b', 'main');
  git('add', '.');
  git('commit', '-m', 'base');
  git('switch', '-c', 'feature');
  cpSync(`${cwd}/change`, cwd, { recursive: true });
  git('commit', '-am', 'change');
}

describe.each(readdirSync(fixture('released')))('as released in %s', (commit) => {
  const folder = fixture(`released/${commit}`);
  const read = (name) => readFileSync(`${folder}/${name}`, 'utf8');
  const commands = fixtureJson(`released/${commit}/commands.json`);

  test.for(commands.filter(({ output }) => output))('$command pins only documented fields', ({ output, fields }) => {
    const documented = fieldsOf(DOCUMENTED[output.kind]);
    expect([...fieldsOf(output), ...(fields ?? [])].filter((path) => !documented.includes(path))).toEqual([]);
  });

  // Each release's first and last commands go through the bundle.
  test.concurrent.for(
    commands.map((row, at) => ({ ...row, run: [0, commands.length - 1].includes(at) ? bundledCli : cli })),
  )(
    '$command keeps its exit status and documented fields',
    async ({ run, command, exit, output, fields = [], codes = [] }) => {
      const cwd = copyOfFixture(`released/${commit}`);
      if (command.includes('--recheck')) commitAsPullRequest(cwd);
      const { status, stdout } = await run([...command.split(' '), '--format', 'json'], {}, { cwd });
      const report = stdout ? JSON.parse(stdout) : undefined;
      expect({ status, output: report }).toMatchObject({ status: exit, output: withSlidesNear(withRunsNamed(output)) });
      const written = fieldsOf(report);
      expect(fields.filter((path) => !written.includes(path))).toEqual([]);
      expect(report?.findings?.map(({ code }) => code) ?? []).toEqual(expect.arrayContaining(codes));
    },
  );

  test('every input keeps its default, and every output is still set', async ({ action }) => {
    const { inputs, outputs } = parse(read('action.yml'));
    for (const [name, input] of Object.entries(inputs)) expect(ACTION.inputs[name].default, name).toBe(input.default);
    const set = (await action(gating(rows({ only: 'P' })))).outputs;
    for (const names of [ACTION.outputs, set])
      expect(Object.keys(names)).toEqual(expect.arrayContaining(Object.keys(outputs)));
  });

  test('its comment is updated in place, and its verdicts are remembered', async ({ github, action }) => {
    const { id } = github.addComment(read('comment.md'));
    await action(gating(rows({ only: 'P' }), { 'comment-key': 'nightly-é' }));
    expect(github.comments).toMatchObject([
      { id, body: expect.stringMatching(/verdicts=a{40}:400:1:fail,a{40}:500:1:pass/) },
    ]);
  });
});
