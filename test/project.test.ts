import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect } from 'vitest';
import { readPolicyFile } from '../src/config/policy-file.js';
import { INPUTS, inputName, SETTINGS } from '../src/config/settings.js';
import { RULES } from '../src/judge/rules/index.js';
import { ACTION, bundledCli, execute, test } from './support/bundle.js';
import { folderWith, ROOT } from './support/files.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .map((path) => join(folder, path))
    .filter((path) => statSync(join(ROOT, path)).isFile());
const PAGES = ['README.md', ...filesIn('docs').filter((file) => file.endsWith('.md'))];

describe('the architecture', () => {
  // The table in the docs is the rule, so that the two cannot drift apart.
  const table = [...read('docs/architecture.md').matchAll(/^\| `(\w+)(?:\/|\.ts)` \|.*\| (.*) \|$/gm)];
  const mayImport = Object.fromEntries(
    table.map(([, layer, others]) => [layer, [...others.matchAll(/`(\w+)`/g)].map(([, name]) => name)]),
  );
  const layerOf = (path) => /^src\/(\w+)/.exec(path)[1];
  const layersImportedBy = (file) =>
    [...read(file).matchAll(/(?:from |import\(|require\()'(\.[^']+)'/g)].map(([, to]) =>
      layerOf(join(dirname(file), to)),
    );
  const sources = filesIn('src');
  const filesOf = (layer) => sources.filter((file) => layerOf(file) === layer);

  test.each([...new Set(sources.map(layerOf))])('%s, at any depth, imports only what it may', (layer) => {
    const used = new Set(filesOf(layer).flatMap(layersImportedBy));
    used.delete(layer);
    expect([...used].sort()).toEqual(mayImport[layer].toSorted());
  });

  test.each(['stats', 'model', 'wording', 'read', 'compare', 'judge', 'present'])(
    '%s does not touch the world',
    (layer) => {
      for (const file of filesOf(layer))
        expect(read(file), file).not.toMatch(/node:(fs|http|child)|@actions\/|process\.|console\./);
    },
  );

  test('no folder is a flat list of 20 files', () => {
    for (const folder of new Set(sources.map(dirname)))
      expect(sources.filter((file) => dirname(file) === folder).length, folder).toBeLessThan(20);
  });

  test('every file in rules/ is applied', () => {
    const files = filesIn('src/judge/rules').filter((file) =>
      /^export const \w+(: Rule =| = cellRule)/m.test(read(file)),
    );
    expect(RULES).toHaveLength(files.length);
  });

  test('readers know nothing of policy', () => {
    expect(mayImport.read).toEqual(['model']);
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
  test("the README's first command finds the category that broke", async () => {
    const [, command] = /^node dist\/cli\/index\.js (.+)/m.exec(read('README.md'));
    expect(await bundledCli(command.split(' '), {}, { cwd: ROOT })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('category: refunds'),
    });
  });

  test("the README's picture is of the comment that its demo gives", async () => {
    const { stdout, status } = await execute('bash', [join(ROOT, 'examples/recheck/demo.sh'), '--format', 'markdown']);
    expect(status).toBe(1);
    await expect(stdout.split('To see it fail')[0]).toMatchFileSnapshot('golden/expected/readme.md');
    const [, picture, heading] = /<img src="(.+?)".* alt="(.+?)\./.exec(read('README.md'));
    expect(stdout.replaceAll('`', '')).toContain(`## ❌ ${heading}\n`);
    expect(existsSync(join(ROOT, picture))).toBe(true);
  });

  test.each(['tuning', 'rules', 'when-it-blocks'])('the policies in %s.md are ones that liftgate takes', (page) => {
    const policies = [...read(`docs/${page}.md`).matchAll(/^```yaml\n(.*?)^```/gms)];
    expect(policies).not.toEqual([]);
    for (const [, policy] of policies) expect(() => readPolicyFile(page, Buffer.from(policy))).not.toThrow();
  });

  test('list exactly the inputs and outputs of action.yml', () => {
    const [inputs, outputs] = read('docs/inputs-and-outputs.md').split(/^## /m).slice(1);
    const namesIn = (section) => [...section.matchAll(/^\| `([\w-]+)` \|/gm)].map(([, name]) => name);
    expect(namesIn(inputs)).toEqual(Object.keys(ACTION.inputs));
    expect(namesIn(outputs)).toEqual(Object.keys(ACTION.outputs));

    for (const [name, input] of Object.entries(ACTION.inputs).filter(([, { default: value }]) => value)) {
      expect(inputs).toMatch(
        new RegExp(`^\\| \`${name}\` \\|.*\\| \`${input.default.replace(/[${}.]/g, '\\$&')}\` \\|$`, 'm'),
      );
    }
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
