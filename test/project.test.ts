import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect } from 'vitest';
import { readPolicyFile } from '../src/config/policy-file.js';
import { INPUTS, inputName, SETTINGS } from '../src/config/settings.js';
import { ACTION, bundledCli, execute, test } from './support/bundle.js';
import { folderWith, ROOT } from './support/files.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => statSync(join(ROOT, path)).isFile());
const PAGES = ['README.md', 'CHANGELOG.md', ...['docs', 'bench', 'src'].flatMap(filesIn)].filter((file) =>
  file.endsWith('.md'),
);

describe('the architecture', () => {
  // The table in the docs is the rule, so that the two cannot drift apart.
  const table = [...read('docs/architecture.md').matchAll(/^\| `([\w/]+(?:\/|\.ts))` \|.*\| (.*) \|$/gm)];
  const mayImport = Object.fromEntries(
    table.map(([, part, others]) => [part, [...others.matchAll(/`(.+?)`/g)].map(([, name]) => name)]),
  );
  const longestFirst = Object.keys(mayImport).sort((a, b) => b.length - a.length);
  const partOf = (path) => longestFirst.find((part) => path.replace(/\.js$/, '.ts').startsWith(`src/${part}`));
  const importsOf = (file) =>
    [...read(file).matchAll(/(?:from |import\(|require\()'(\.[^']+)'/g)].map(([, to]) => join(dirname(file), to));
  const sources = filesIn('src').filter((file) => !PAGES.includes(file));
  const filesOf = (part) => sources.filter((file) => partOf(file) === part);

  test('every file is in a part of the table', () => {
    expect(filesOf(undefined)).toEqual([]);
  });

  test.each(Object.keys(mayImport))('%s imports just what the table says, and only from parts above it', (part) => {
    const used = new Set(filesOf(part).flatMap(importsOf).map(partOf));
    used.delete(part);
    expect([...used].sort()).toEqual(mayImport[part].toSorted());
    const order = Object.keys(mayImport);
    expect([...used].filter((other) => order.indexOf(other) > order.indexOf(part))).toEqual([]);
  });

  const TOUCH_THE_WORLD = ['config/', 'results/load/', 'recheck/run/', 'github/', 'init/', 'action/', 'cli/'];

  test.each(Object.keys(mayImport).filter((part) => !TOUCH_THE_WORLD.includes(part)))(
    '%s does not touch the world',
    (part) => {
      expect(filesOf(part)).not.toEqual([]);
      for (const file of filesOf(part))
        expect(read(file), file).not.toMatch(/node:(fs|http|child)|@actions\/|process\.|console\./);
    },
  );

  test('every rule that is written is applied', () => {
    const written = sources.flatMap((file) =>
      [...read(file).matchAll(/^export const (\w+)(?:: Rule =| = cellRule)/gm)].map(([, name]) => name),
    );
    const [, listed] = /RULES: Rule\[\] = \[(.*?)\]/s.exec(read('src/judge/rules/index.ts'));
    expect(written.length).toBeGreaterThan(10);
    expect(listed.match(/\w+/g)).toEqual(expect.arrayContaining(written));
  });

  test.each([
    'metricsData',
    'variantGroup',
    'final_eval_status',
    'higher_is_better',
    'empty_patch_ids',
    'delimitersToGuess',
    'estimatedCost',
  ])('the reader that knows %s loads only on demand', (word) => {
    const holders = filesIn('dist/action').filter((file) => read(file).includes(word));
    expect(holders).toSatisfy((files) => files.length > 0 && !files.includes('dist/action/index.js'));
  });

  test('the action loads at most 1,300,000 bytes for a reeval record', async ({ action }) => {
    const cwd = folderWith({
      'record.json': read('examples/results/record.json'),
      'list.cjs': "process.on('exit', () => console.log(JSON.stringify(Object.keys(require.cache))));",
    });
    const { stdout } = await action({
      cwd,
      inputs: { results: 'record.json' },
      env: { NODE_OPTIONS: '--require ./list.cjs' },
    });
    const loaded = JSON.parse(stdout.trimEnd().split('\n').at(-1));
    expect(loaded.reduce((sum, file) => sum + statSync(file).size, 0)).toSatisfy(
      (bytes) => bytes > 1e5 && bytes <= 1.3e6,
    );
  });

  test.each([
    ['action', ['@actions/core', '@actions/github', 'yaml']],
    ['cli', ['valibot', 'yauzl', 'papaparse']],
  ])("the %s bundle carries its dependencies' licences", (bundle, packages) => {
    for (const name of packages) expect(read(`dist/${bundle}/licenses.txt`)).toMatch(new RegExp(`^${name} \\d`, 'm'));
  });
});

describe('the docs', () => {
  test("the README's first command prints the lift table, and its picture is of that comment", async () => {
    const [, command] = /^node dist\/cli\/index\.js (.+)/m.exec(read('README.md'));
    const run = (...flags) => bundledCli([...command.split(' '), ...flags], {}, { cwd: ROOT });
    expect(await run()).toMatchObject({ status: 0, stdout: expect.stringMatching(/All 3 evals +30% +90% +\+60/) });
    const { stdout } = await run('--format', 'markdown');
    await expect(stdout).toMatchFileSnapshot('golden/expected/readme.md');
    const [, picture, heading] = /<img src="(.+?)".* alt="(.+?)\./.exec(read('README.md'));
    expect(stdout.replaceAll('`', '')).toContain(`## ✅ ${heading}\n`);
    expect(existsSync(join(ROOT, picture))).toBe(true);
  });

  test("the recheck's demo blocks the case that broke", async () => {
    const { stdout, status } = await execute('bash', [join(ROOT, 'examples/recheck/demo.sh'), '--format', 'markdown']);
    expect([status, stdout.split('\n')[0]]).toEqual([1, '## ❌ Blocked: case `refund over $500` broke']);
  });

  test.each(['rules', 'when-it-blocks'])('the policies in %s.md are ones that liftgate takes', (page) => {
    const policies = [...read(`docs/${page}.md`).matchAll(/^```yaml\n(.*?)^```/gms)];
    expect(policies).not.toEqual([]);
    for (const [, policy] of policies) expect(() => readPolicyFile(page, Buffer.from(policy))).not.toThrow();
  });

  test('list exactly the inputs and outputs of action.yml', () => {
    const [inputs, outputs] = read('docs/inputs-and-outputs.md').split(/^## /m).slice(1);
    const namesIn = (section) => [...section.matchAll(/^\| `([\w-]+)` \|/gm)].map(([, name]) => name);
    expect(namesIn(inputs).sort()).toEqual(Object.keys(ACTION.inputs).sort());
    expect(namesIn(outputs)).toEqual(Object.keys(ACTION.outputs));
  });

  test('list exactly the finding codes', () => {
    const spelledOut = read('src/model/finding-codes.ts').replace(/`([\w-]+)\$\{(.*?)\}`/g, (_, prefix, endings) =>
      endings.replace(/'(\w+)'/g, `'${prefix}$1'`),
    );
    const [, listed] = read('docs/json-report.md').split('## Finding codes');
    const codes = spelledOut.match(/(?<=')[\w-]+(?=')/g);
    expect(listed.match(/(?<= `)[\w-]+(?=`(,|$))/gm).sort()).toEqual(codes.sort());
  });

  test('the sample report is part of the real one', async () => {
    const [, command, sample] = /`liftgate (compare .+?)`:\s+```json(.*?)```/s.exec(read('docs/json-report.md'));
    const { stdout } = await bundledCli([...command.split(' '), '--format', 'json'], {}, { cwd: ROOT });
    const report = JSON.parse(stdout);
    const findings = report.findings.filter(({ blocks }) => blocks);
    expect({ ...report, findings, broke: report.broke.slice(0, 1) }).toMatchObject(JSON.parse(sample));
  });

  test("the manual and the changelog's newest entry have the package's version", () => {
    const { version } = JSON.parse(read('package.json'));
    expect(/manual is for version ([\d.]+\d)/.exec(read('README.md'))[1]).toBe(version);
    expect(/^## (.*)/m.exec(read('CHANGELOG.md'))[1]).toBe(version);
  });

  test('no policy input has a default, which would override the record and the policy file', () => {
    for (const name of INPUTS.filter((input) => SETTINGS[input].policy).map(inputName)) {
      expect(ACTION.inputs[name]).not.toHaveProperty('default');
    }
  });

  test.each(PAGES)('every link in %s leads somewhere', (page) => {
    const anchorsIn = (path) =>
      [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].filter(([, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return !existsSync(join(ROOT, path)) || (anchor && !anchorsIn(path).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
