import { type Message, say } from '../model/message.js';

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
  /** How it gets the client for a model, which its own package lacks. */
  providers?: 'packages' | 'extras';
  /** Debian packages that it needs. */
  system?: string[];

  /** Without the package manager's launcher. `EVALS` stands for the team's files, which otherwise come last. */
  command: string;
  /** Finds a call of it in a script of package.json. */
  script?: RegExp;
  /** The team's config for it, and the flag that names one which it does not find by itself. */
  config?: { files: string[]; flag: string; isDefault?: RegExp };
  /** Globs of what makes a folder such as `evals` one of its evals. */
  folders?: string[];
  /** Or what marks a Python file as one. */
  sourceMark?: RegExp;
  /** It runs unit tests too, so it must be told which are the evals. */
  isTestRunner?: boolean;
  /** For a tool that can select cases: the flags for one attempt at each, which a recheck follows. */
  rechecked?: string;
  /** For any other: the flags for the repeats and the output. */
  flags?: string;
  /** The words in the command that only the user can fill in, and what each stands for. */
  placeholders?: Record<string, string>;

  /** The file or folder that the command writes. It is removed before each run. */
  output: string;
  /** The results within `output`, where it also holds other things. */
  within?: string;
  /** The keys that it needs, whatever models the repository uses. */
  secrets?: string[];
  advice?: Message;
}

const REPEAT = say`Have it try each case 4 times, if you can afford that: at one attempt, a broken case looks like a flaky one. Or let a recheck drive it, as "The recheck" in liftgate's manual shows.`;

/** For results that the user's own script writes. */
export const OWN_SCRIPT = {
  command: 'EVAL_COMMAND',
  placeholders: { EVAL_COMMAND: 'the command that runs your evals and writes their results' },
  advice: say`Check that the eval command writes the results file. ${REPEAT}`,
};

const TABLE = {
  ...OWN_SCRIPT,
  format: 'tables',
  output: 'results.csv',
  advice: say`Have the eval command export its results to \`results.csv\`, as \`.to_pandas().to_csv(…)\` or \`result_df.to_csv(…)\` does. ${REPEAT}`,
};

const JS_TESTS = {
  format: 'Vitest or Jest JSON',
  runtime: 'node',
  isTestRunner: true,
  folders: ['**/*.{test,spec}.*'],
  output: 'results.json',
} satisfies Partial<Tool>;

const evalConfigsOf = (runner: string) => ({
  files: [`${runner}.*eval*.{js,mjs,cjs,ts,mts,cts,json}`, `eval{,s}/${runner}.config.*`],
  flag: '--config',
});

const VITEST = {
  ...JS_TESTS,
  command: 'vitest run',
  script: /\bvitest(\s|$)/,
  config: evalConfigsOf('vitest'),
  rechecked: '--reporter=json --outputFile=results.json',
};

const PYTHON_TESTS = ['**/test_*.py', '**/*_test.py'];

/** In the order that they are looked for. Test runners are last, since a repository with evals has one anyway. */
export const TOOLS: Tool[] = [
  {
    name: 'reeval',
    files: ['**/reeval.config.*', '.reeval/runs/*.json'],
    npm: 'reeval',
    runtime: 'node',
    command: 'reeval run',
    script: /\breeval run/,
    flags: '--runs 4',
    output: '.reeval/runs',
    within: '*.json',
    secrets: ['CURSOR_API_KEY'],
    advice: say`If the \`pr\` profile in reeval's config has a \`limit\`, remove it, so that a pull request runs all that the base does. \`CURSOR_API_KEY\` is for its default harness.`,
  },
  {
    name: 'promptfoo',
    files: ['**/promptfooconfig*.*'],
    npm: 'promptfoo',
    runtime: 'node',
    command: 'promptfoo eval',
    script: /\bpromptfoo(@\S+)? eval/,
    config: { files: ['**/promptfooconfig*.*'], flag: '--config', isDefault: /^promptfooconfig\.\w+$/ },
    rechecked: '--no-cache --output results.json',
    output: 'results.json',
    advice: say`Check that each test has a \`description\`. A recheck cannot select one that has none, and runs them all.`,
  },
  {
    name: 'claude plugin eval',
    files: ['.claude-plugin/plugin.json'],
    runtime: 'node',
    system: ['bubblewrap', 'socat'],
    command: '@anthropic-ai/claude-code plugin eval',
    flags: '--trust-plugin --scaffold --runs 4 --allow-tools Bash Write Edit',
    output: 'evals/results',
    within: '*/aggregate-result.json',
    secrets: ['ANTHROPIC_API_KEY'],
    advice: say`Make \`--allow-tools\` list the tools that your cases need, and no others. \`--scaffold\` runs their set-up scripts.`,
  },
  {
    name: 'Inspect AI',
    files: ['logs/*.eval'],
    pypi: 'inspect-ai',
    runtime: 'python',
    providers: 'packages',
    command: 'inspect eval EVALS --model MODEL',
    sourceMark: /^(?=.*inspect_ai)(?=.*\n@task\b)/s,
    rechecked: '--log-dir logs',
    placeholders: { EVALS: 'the file of your tasks', MODEL: 'the model to run them on' },
    output: 'logs',
  },
  {
    name: 'DeepEval',
    files: ['.deepeval/*'],
    pypi: 'deepeval',
    runtime: 'python',
    command: 'deepeval test run EVALS',
    folders: PYTHON_TESTS,
    flags: '-r 4 -i',
    placeholders: { EVALS: 'the file or folder of your evals' },
    output: '.deepeval',
    secrets: ['OPENAI_API_KEY'],
    advice: say`DeepEval's default judge needs \`OPENAI_API_KEY\`, whichever model your app uses.`,
  },
  { ...VITEST, name: 'vitest-evals', npm: 'vitest-evals' },
  {
    name: 'Evalite',
    files: ['**/evalite.config.*'],
    npm: 'evalite',
    runtime: 'node',
    command: 'evalite run',
    script: /\bevalite( run\b|$)/,
    flags: '--outputPath results.json',
    output: 'results.json',
    advice: say`Set \`trialCount: 4\` in Evalite's config, if you can afford it: at one attempt, a broken case looks like a flaky one.`,
  },
  {
    name: 'Google ADK',
    files: ['*.evalset.json', '*/*.evalset.json'],
    pypi: 'google-adk',
    runtime: 'python',
    alsoNeeds: ['google-adk[eval]'],
    command: 'adk eval AGENT_FOLDER EVAL_SET',
    placeholders: { AGENT_FOLDER: "your agent's folder", EVAL_SET: 'your eval set file' },
    output: 'AGENT_FOLDER/.adk/eval_history',
    secrets: ['GOOGLE_API_KEY'],
    advice: say`If your version of \`adk eval\` has \`--num_runs\`, add \`--num_runs 4\`: at one attempt, a broken case looks like a flaky one.`,
  },
  {
    name: 'lm-evaluation-harness',
    pypi: 'lm-eval',
    runtime: 'python',
    providers: 'extras',
    command: 'lm_eval --model MODEL --tasks TASKS',
    flags: '--log_samples --output_path out',
    placeholders: { MODEL: 'the kind of model and its --model_args', TASKS: 'the tasks to run' },
    output: 'out',
  },
  {
    name: 'SWE-bench',
    pypi: 'swebench',
    runtime: 'python',
    command: 'python -m swebench.harness.run_evaluation --dataset_name DATASET --predictions_path PREDICTIONS',
    // Before 5.0 it ignores --report_dir, and writes to the working folder.
    flags:
      '--run_id "$GITHUB_RUN_ID" --report_dir out && mkdir -p out && find . -maxdepth 1 -name "*.$GITHUB_RUN_ID.json" -exec mv -t out {} +',
    placeholders: { DATASET: 'the data set', PREDICTIONS: "the file of your agent's patches" },
    output: 'out',
    secrets: [],
    advice: say`Add a step before the evals that runs your agent and writes its patches.`,
  },
  {
    name: 'Harbor',
    pypi: 'harbor',
    runtime: 'python',
    command: 'harbor run --dataset DATASET --agent AGENT --model MODEL',
    // Its default folder, `jobs`, is too likely to hold source code to be removed.
    flags: '-k 4 --jobs-dir harbor-jobs --yes',
    placeholders: { DATASET: 'the data set', AGENT: 'the agent', MODEL: 'its model' },
    output: 'harbor-jobs',
    within: '**/result.json',
  },
  {
    name: 'skill-creator',
    files: ['evals/evals.json', '*/evals/evals.json', 'skills/*/evals/evals.json', '.claude/skills/*/evals/evals.json'],
    runtime: 'python',
    command:
      'EVAL_COMMAND && runs=$PWD/skill-runs && cd SKILL_CREATOR && python -m scripts.aggregate_benchmark "$runs"',
    placeholders: {
      EVAL_COMMAND: 'the command that runs and grades your evals into the folder skill-runs',
      SKILL_CREATOR: "skill-creator's own folder",
    },
    output: 'skill-runs',
    within: 'benchmark.json',
    secrets: ['ANTHROPIC_API_KEY'],
    advice: OWN_SCRIPT.advice,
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
    command: 'pytest',
    isTestRunner: true,
    folders: PYTHON_TESTS,
    rechecked: '--junitxml results.xml',
    output: 'results.xml',
  },
  { ...VITEST, name: 'Vitest', files: ['vitest.config.*'], npm: 'vitest' },
  {
    ...JS_TESTS,
    name: 'Jest',
    files: ['jest.config.*'],
    npm: 'jest',
    command: 'jest',
    script: /\bjest(\s|$)/,
    config: evalConfigsOf('jest'),
    rechecked: '--json --outputFile=results.json',
  },
];
