import { type Message, say } from '../../model/message.js';

/** How to tell that a repository uses an eval tool, and how to run it in CI. */
export interface Tool {
  name: string;
  /** The name in `read/detect.ts` of what it writes, where that is not its own name. */
  format?: string;
  /** Globs of the files that give it away. */
  files?: string[];
  npm?: string;
  pypi?: string;
  /** Absent where only the repository can say. */
  runtime?: 'node' | 'python';
  /** Python packages that the command needs besides `pypi`. */
  alsoNeeds?: string[];
  command: string;
  /** The words in `command` that only the user can fill in, and what each stands for. */
  placeholders?: Record<string, string>;
  /** The file or folder that the command writes. It is removed before each run. */
  output: string;
  /** The results within `output`, where it also holds other things. */
  within?: string;
  /** The keys that it needs, where they do not depend on the repository's models. */
  secrets?: string[];
  advice?: Message;
}

/** For results that the user's own script writes. */
export const OWN_SCRIPT = {
  command: 'EVAL_COMMAND',
  placeholders: { EVAL_COMMAND: 'the command that runs your evals and writes their results' },
};

const VITEST = {
  format: 'Vitest or Jest JSON',
  runtime: 'node',
  command: 'npx vitest run --reporter=json --outputFile=results.json',
  output: 'results.json',
} as const;

const TABLE = {
  ...OWN_SCRIPT,
  format: 'tables',
  output: 'results.csv',
  advice: say`Have that command export its results as a table, as \`.to_pandas().to_csv(…)\` or \`result_df.to_csv(…)\` does.`,
};

const ONLY_EVALS = say`Narrow the command to your evals: as it stands, it runs every test.`;

/** In the order that they are looked for. Test runners are last, since a repository with evals has one anyway. */
export const TOOLS: Tool[] = [
  {
    name: 'reeval',
    files: ['reeval.config.*', '.reeval/runs/*.json'],
    npm: 'reeval',
    runtime: 'node',
    command: 'npx reeval run',
    output: '.reeval/runs',
    within: '*.json',
    secrets: ['ANTHROPIC_API_KEY'],
    advice: say`If the \`pr\` profile in reeval's config has a \`limit\`, remove it, so that a pull request runs all that the base does.`,
  },
  {
    name: 'promptfoo',
    files: ['promptfooconfig.*'],
    npm: 'promptfoo',
    runtime: 'node',
    command: 'npx promptfoo eval --repeat 4 --no-cache --output results.json',
    output: 'results.json',
  },
  {
    name: 'claude plugin eval',
    files: ['.claude-plugin/plugin.json'],
    runtime: 'node',
    command: 'npx @anthropic-ai/claude-code plugin eval --trust-plugin --runs 4',
    output: 'evals/results',
    within: '*/aggregate-result.json',
    secrets: ['ANTHROPIC_API_KEY'],
  },
  {
    name: 'Inspect AI',
    files: ['logs/*.eval'],
    pypi: 'inspect-ai',
    runtime: 'python',
    command: 'inspect eval TASK_FILE --model MODEL --epochs 4 --log-dir logs',
    placeholders: { TASK_FILE: 'the file of your tasks', MODEL: 'the model to run them on' },
    output: 'logs',
  },
  {
    name: 'DeepEval',
    files: ['.deepeval/*'],
    pypi: 'deepeval',
    runtime: 'python',
    command: 'deepeval test run TESTS -r 4 -i',
    placeholders: { TESTS: 'the file or folder of your evals' },
    output: '.deepeval',
  },
  { ...VITEST, name: 'vitest-evals', npm: 'vitest-evals', advice: ONLY_EVALS },
  {
    name: 'Evalite',
    files: ['evalite.config.*'],
    npm: 'evalite',
    runtime: 'node',
    command: 'npx evalite run --outputPath results.json',
    output: 'results.json',
  },
  {
    name: 'Google ADK',
    files: ['*.evalset.json', '*/*.evalset.json'],
    pypi: 'google-adk',
    runtime: 'python',
    alsoNeeds: ['google-adk[eval]'],
    command: 'adk eval AGENT_FOLDER EVAL_SET',
    placeholders: { AGENT_FOLDER: "your agent's folder, wherever it appears", EVAL_SET: 'your eval set file' },
    output: 'AGENT_FOLDER/.adk/eval_history',
    secrets: ['GOOGLE_API_KEY'],
  },
  {
    name: 'lm-evaluation-harness',
    pypi: 'lm-eval',
    runtime: 'python',
    command: 'lm_eval --model MODEL --tasks TASKS --log_samples --output_path out',
    placeholders: { MODEL: 'the kind of model and its --model_args', TASKS: 'the tasks to run' },
    output: 'out',
  },
  {
    name: 'SWE-bench',
    pypi: 'swebench',
    runtime: 'python',
    command:
      'python -m swebench.harness.run_evaluation --dataset_name DATASET --predictions_path PREDICTIONS --run_id "$GITHUB_RUN_ID" --report_dir out',
    placeholders: { DATASET: 'the data set', PREDICTIONS: "the file of your agent's patches" },
    output: 'out',
    secrets: [],
    advice: say`Add a step before the evals that runs your agent and writes its patches.`,
  },
  {
    name: 'Harbor',
    pypi: 'harbor',
    runtime: 'python',
    // Its default folder, `jobs`, is too likely to hold source code to be removed.
    command: 'harbor run --dataset DATASET --agent AGENT --model MODEL --jobs-dir harbor-jobs',
    placeholders: { DATASET: 'the data set', AGENT: 'the agent', MODEL: 'its model' },
    output: 'harbor-jobs',
    within: '**/result.json',
  },
  {
    name: 'skill-creator',
    files: ['evals/evals.json', '*/evals/evals.json', 'skills/*/evals/evals.json', '.claude/skills/*/evals/evals.json'],
    runtime: 'python',
    command: 'EVAL_COMMAND && cd SKILL_CREATOR && python -m scripts.aggregate_benchmark "$GITHUB_WORKSPACE/skill-runs"',
    placeholders: {
      EVAL_COMMAND: 'the command that runs and grades your evals into the folder skill-runs',
      SKILL_CREATOR: "skill-creator's own folder",
    },
    output: 'skill-runs',
    within: 'benchmark.json',
    secrets: ['ANTHROPIC_API_KEY'],
  },
  { ...TABLE, name: 'Ragas', pypi: 'ragas' },
  { ...TABLE, name: 'LangSmith', pypi: 'langsmith', npm: 'langsmith' },
  { ...TABLE, name: 'MLflow', pypi: 'mlflow' },
  {
    name: 'pytest',
    format: 'JUnit XML',
    files: ['pytest.ini', 'conftest.py', '*/conftest.py'],
    pypi: 'pytest',
    runtime: 'python',
    alsoNeeds: ['pytest-repeat'],
    command: 'pytest --count 4 --junitxml results.xml',
    output: 'results.xml',
    advice: ONLY_EVALS,
  },
  { ...VITEST, name: 'Vitest', files: ['vitest.config.*'], npm: 'vitest', advice: ONLY_EVALS },
  {
    ...VITEST,
    name: 'Jest',
    files: ['jest.config.*'],
    npm: 'jest',
    command: 'npx jest --json --outputFile=results.json',
    advice: ONLY_EVALS,
  },
];
