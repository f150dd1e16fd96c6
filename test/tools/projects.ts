// One small suite, as a project of each real tool. The mock model gets wrong what `wrong.json` lists, and what $HICCUP names.

import { repositoryWith } from '../support/repository.js';

const BROKEN = 'refund over $500 (it\'s "big") [é]';
export const FLAKY = 'greeting';
// Two names hold another, which a loose filter would run too.
const NAMES = [BROKEN, FLAKY, 'invoice', 'address', 'greeting twice', 'late greeting'];

const MODEL = `module.exports = (name) =>
  require('./wrong.json').includes(name) || name === process.env.HICCUP ? 'wrong' : 'right';`;

const UNIT_TESTS = `describe('support agent', () => {
  for (const name of ${JSON.stringify(NAMES)}) test(name, () => expect(require('./model.cjs')(name)).toBe('right'));
});`;

export const OFFLINE = {
  NO_COLOR: '1',
  PROMPTFOO_DISABLE_TELEMETRY: '1',
  PROMPTFOO_DISABLE_UPDATE: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

/** Laid out as its guide says: the evals have a config and a script of their own, beside the unit tests. */
const VITEST_EVALS = {
  'package.json': {
    type: 'module',
    scripts: { test: 'vitest run', evals: 'vitest run --config vitest.evals.config.js' },
    devDependencies: { vitest: '4', 'vitest-evals': '*' },
  },
  'vitest.evals.config.js': "export default { cacheDir: '.cache', test: { include: ['evals/*.eval.js'] } };",
  'unit.test.js': "import { expect, test } from 'vitest'; test('adds', () => expect(1 + 1).toBe(2));",
  'evals/agent.eval.js': `import { createHarness, createJudge, describeEval } from 'vitest-evals';
    import model from '../model.cjs';
    const harness = createHarness({
      name: 'agent',
      run: async ({ input }) => ({ events: [{ type: 'message', role: 'user', content: input }], output: model(input), usage: {} }),
    });
    const judges = [createJudge('Right', async ({ output }) => ({ score: Number(output === 'right') }))];
    describeEval('support agent', { harness, judges, judgeThreshold: 1 }, (it) => {
      for (const name of ${JSON.stringify(NAMES)}) it(name, async ({ run }) => void (await run(name)));
    });`,
};

export const PROJECTS = {
  promptfoo: {
    command: 'promptfoo eval',
    first: '--no-cache -o results.json',
    files: {
      'provider.cjs': `module.exports = class {
        id() { return 'mock'; }
        async callApi(_prompt, { vars }) { return { output: require('./model.cjs')(vars.name) }; }
      };`,
      'promptfooconfig.json': {
        prompts: ['Answer {{name}}'],
        providers: ['file://provider.cjs'],
        tests: NAMES.map((name) => ({
          description: name,
          vars: { name },
          assert: [{ type: 'equals', value: 'right' }],
        })),
      },
    },
  },
  Vitest: {
    command: 'npm run evals',
    first: '-- --reporter=json --outputFile=results.json',
    files: { 'package.json': { scripts: { evals: 'vitest run --globals --no-cache' } }, 'agent.test.js': UNIT_TESTS },
  },
  Jest: {
    command: 'jest',
    first: '--json --outputFile=results.json',
    files: { 'package.json': {}, 'agent.test.js': UNIT_TESTS },
  },
  pytest: {
    command: 'pytest -p no:cacheprovider',
    first: '--junitxml results.xml',
    results: 'results.xml',
    files: {
      'pytest.ini': '[pytest]\npythonpath = src\n',
      'src/model.py': [
        'import json, os, pathlib',
        'def answer(name):',
        '    wrong = json.loads((pathlib.Path(__file__).parent.parent / "wrong.json").read_text("utf-8"))',
        '    return "wrong" if name in wrong or name == os.environ.get("HICCUP") else "right"',
      ].join('\n'),
      'evals/test_agent.py': [
        'import pytest, model',
        'class TestAgent:',
        `    @pytest.mark.parametrize("name", ${JSON.stringify(NAMES)})`,
        '    def test_answer(self, name):',
        '        assert model.answer(name) == "right"',
      ].join('\n'),
    },
  },
};

/** The branch breaks one case. */
export function projectOf(tool, moreFiles = {}) {
  const {
    files,
    results = 'results.json',
    ...project
  } = { ...PROJECTS, 'vitest-evals': { files: VITEST_EVALS } }[tool];
  const onMain = { ...files, ...moreFiles, 'model.cjs': MODEL, 'wrong.json': [] };
  return { ...project, results, ...repositoryWith(onMain, { 'wrong.json': [BROKEN] }) };
}
