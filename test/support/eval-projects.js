const npm = (...names) => JSON.stringify({ devDependencies: Object.fromEntries(names.map((name) => [name, '*'])) });

/** For each tool that `liftgate init` knows, the files of a small repository that uses it. */
export const EVAL_PROJECTS = {
  reeval: { 'reeval.config.ts': '', 'package.json': npm('vitest'), 'package-lock.json': '{}' },
  promptfoo: { 'promptfooconfig.yaml': 'providers: [anthropic:messages:small]' },
  'claude plugin eval': { '.claude-plugin/plugin.json': '{}' },
  'Inspect AI': { 'requirements.txt': 'pytest\r\ninspect_ai>=0.3\r\n' },
  DeepEval: { 'pyproject.toml': '[project]\ndependencies = ["pytest", "DeepEval~=3.0"]\n' },
  'vitest-evals': { 'package.json': npm('vitest', 'vitest-evals'), 'pnpm-lock.yaml': '' },
  Evalite: { 'package.json': npm('vitest', 'evalite'), 'yarn.lock': '' },
  'Google ADK': { 'pyproject.toml': '[tool.poetry]\n[tool.poetry.dependencies]\ngoogle-adk = "^1.21"\n' },
  'lm-evaluation-harness': { 'requirements-dev.txt': 'lm_eval[api]' },
  'SWE-bench': { 'requirements/evals.txt': 'swebench # the harness' },
  Harbor: { 'requirements.txt': 'harbor==0.1' },
  'skill-creator': { 'skills/greet/evals/evals.json': '{}' },
  Ragas: { 'requirements.txt': 'langsmith\nragas\n' },
  LangSmith: { 'package.json': npm('langsmith', 'jest') },
  MLflow: { 'requirements.txt': 'mlflow' },
  pytest: { 'tests/conftest.py': '', 'requirements.txt': '# deepeval\nharbor-client\n' },
  Vitest: { 'package.json': npm('vitest') },
  Jest: { 'jest.config.js': '', 'package.json': '{}' },
};

const manifest = (fields) => JSON.stringify(fields);

/** Repositories as teams have them. */
export const LAYOUTS = {
  'vitest-evals as its guide has it': {
    'package.json': manifest({
      scripts: {
        test: 'vitest run',
        'evals:watch': 'vitest --config vitest.evals.config.ts',
        evals: 'vitest run --config vitest.evals.config.ts',
      },
      devDependencies: { vitest: '4', 'vitest-evals': '*' },
    }),
    'package-lock.json': '{}',
    '.nvmrc': '22',
  },
  'an eval config and no script': {
    'package.json': npm('vitest', 'vitest-evals'),
    'bun.lock': '',
    'vitest.evals.config.mts': '',
  },
  'a script with flags of its own': {
    'package.json': manifest({
      scripts: { eval: 'promptfoo eval -c evals/support.yaml -o out.json && promptfoo view' },
      devDependencies: { promptfoo: '*' },
      engines: { node: '>=22' },
    }),
    'yarn.lock': '__metadata:\n  version: 8\n',
  },
  'a config in a folder': { 'package.json': '{}', 'package-lock.json': '{}', 'evals/promptfooconfig.yaml': '' },
  'a pnpm workspace': {
    'package.json': manifest({ packageManager: 'pnpm@10.4.0', devDependencies: { vitest: '4' } }),
    'pnpm-lock.yaml': '',
    'packages/web/package.json': npm('jest'),
    'packages/evals/package.json': manifest({
      scripts: { evals: 'vitest run' },
      devDependencies: { 'vitest-evals': '*' },
    }),
  },
  'a uv application': {
    'pyproject.toml':
      '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.13"\n[dependency-groups]\nevals = ["pytest>=8"]\ndocs = ["mkdocs"]\n',
    'uv.lock': '',
    'evals/test_agent.py': '',
  },
  'a Poetry application': {
    'pyproject.toml':
      '[tool.poetry]\nname = "app"\n[tool.poetry.dependencies]\npython = "~3.11"\n[tool.poetry.group.evals.dependencies]\ndeepeval = "^3"\nanthropic = "*"\n',
    'poetry.lock': '',
    'tests/evals/test_agent.py': '',
  },
  'Inspect in a folder': {
    'bench/requirements.txt': 'inspect-ai\nanthropic\n',
    'bench/tasks.py': 'from inspect_ai import task\n\n@task\ndef quiz(): ...\n',
    '.python-version': '3.12',
  },
  'a lift in a package': {
    'package.json': manifest({ workspaces: ['packages/*'] }),
    'package-lock.json': '{}',
    'packages/skills/package.json': manifest({
      scripts: { evals: 'reeval run --profile pr' },
      devDependencies: { reeval: '*' },
    }),
    'packages/skills/evals/greets.eval.ts': 'compare: { baseline: plain, variants: [skill] }',
  },
  'a Makefile': { 'requirements.txt': 'ragas', Makefile: 'evals:\n\tpython run.py\n' },
};
