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
