// The one table of settings. The action's inputs, the CLI's flags and help, and the policy file's schema come from it.

import { COLUMNS, PROTECT, QUARANTINE, RULE_LIST, SCORES } from './structures.js';
import {
  BUDGET,
  choice,
  FLAG,
  GATE,
  LIFT,
  LINES,
  MINUTES,
  NAME,
  NAMES,
  NUMBER,
  SHARE,
  type ValueKind,
  type ValueOf,
  WHEN_TO_COMMENT,
  wholeNumber,
} from './values.js';

interface SettingDefinition<Value> {
  kind: ValueKind<Value>;
  help: string;
  /** Its section of the help. One in `GitHub` has no flag, and one in `Policy file` no input either. */
  group: 'Rules' | 'Recheck' | 'Reading' | 'Other runs' | 'Output' | 'GitHub' | 'Policy file';
  /** Its keys in the policy file, the first of which wins. Such a setting can differ from eval to eval. */
  policy?: string[];
  /** It belongs at the policy file's top level only. */
  wholeRun?: boolean;
  /** The placeholder for its value in the help. A boolean flag has none. */
  takes?: string;
  /** Its flag has an opposite, which starts with `--no-`. */
  negatable?: boolean;
  /** As `action.yml` gives it. A policy setting has none: it would override the run record and the policy file. */
  default?: string;
  /** It is part of the rule that a cell is held to. A `relative` one needs something to compare with. */
  holds?: 'absolute' | 'relative';
}

const TABLE = {
  results: {
    kind: LINES,
    group: 'Reading',
    takes: 'PATH',
    help: 'Files, folders or globs, one a line; label=path names their harness. With `artifact`, paths inside it. Defaults to the records of the newest commit in .reeval/runs.',
  },
  failOnRegression: {
    kind: FLAG,
    group: 'Rules',
    policy: ['failOnRegression'],
    holds: 'relative',
    help: 'Fail on a drop that chance does not explain: in the suite, a model, an eval, a slice, a case, a check or a score.',
  },
  recheck: {
    kind: NAME,
    group: 'Recheck',
    takes: 'COMMAND',
    help: 'The eval command, for buying the attempts that settle a lift or a drop. It implies `fail-on-regression`, unless `recheck-base` is `none`.',
  },
  recheckSetup: {
    kind: NAME,
    group: 'Recheck',
    takes: 'COMMAND',
    help: 'A command to run once in the copy of the base commit, such as `npm ci`.',
  },
  recheckBase: {
    kind: NAME,
    group: 'Recheck',
    takes: 'REVISION',
    help: 'The base commit is the merge base of HEAD and this git revision. Defaults on GitHub to the commit that the evals were merged with, and else to the default branch. `none` compares only arms, and needs no git history.',
  },
  recheckBudget: {
    kind: BUDGET,
    group: 'Recheck',
    takes: 'N',
    help: "The most that the recheck may buy: a number of attempts or a percentage of the first run's, dollars such as `$5`, or both, as in `300, $5`. Defaults to 500%, plus 200.",
  },
  recheckTimeout: {
    kind: MINUTES,
    group: 'Recheck',
    takes: 'MINUTES',
    default: '30',
    help: 'Minutes for all of the recheck.',
  },
  allowTrades: {
    kind: FLAG,
    group: 'Rules',
    policy: ['allowTrades'],
    negatable: true,
    help: 'Single broken cases do not block if at least as many were fixed. On under a `recheck` that runs the base, and else off.',
  },
  failOnEvalChange: {
    kind: FLAG,
    group: 'Rules',
    policy: ['failOnEvalChange'],
    wholeRun: true,
    help: 'Block, until it is accepted, a change that removes or alters what is measured.',
  },
  tolerance: {
    kind: SHARE,
    group: 'Rules',
    policy: ['tolerance'],
    takes: 'SHARE',
    help: 'A drop in pass rate smaller than this is no regression. Defaults to 0.',
  },
  minCoverage: {
    kind: SHARE,
    group: 'Rules',
    policy: ['minCoverage'],
    takes: 'SHARE',
    help: "The least share of the base's, or the control's, cases that must be compared. Defaults to 80% under `fail-on-regression`.",
  },
  sliceBy: {
    kind: NAMES,
    group: 'Rules',
    policy: ['sliceBy'],
    wholeRun: true,
    takes: 'TAGS',
    help: 'The tags that define slices, or `none`. Defaults to every tag that suits.',
  },
  gate: {
    kind: GATE,
    group: 'Rules',
    policy: ['gate'],
    takes: 'RULE',
    holds: 'absolute',
    help: 'When a gating cell passes: `all`, `any`, `lift-only`, or a pass rate such as `0.8` or `80%`.',
  },
  compareGate: {
    kind: choice('variants', 'all', 'none'),
    group: 'Rules',
    policy: ['compare.gate'],
    takes: 'CELLS',
    help: 'Which cells of a comparison can fail the run: `variants` (the default), `all` or `none`.',
  },
  minLift: {
    kind: LIFT,
    group: 'Rules',
    policy: ['compare.minLift', 'minLift'],
    takes: 'LIFT',
    holds: 'relative',
    help: "Fail a variant whose lift's lower bound is below this: from -1 to 1, or a percentage.",
  },
  poolLift: {
    kind: FLAG,
    group: 'Rules',
    policy: ['compare.pool'],
    wholeRun: true,
    help: 'Hold each arm to `minLift` over all its evals together. One eval then blocks only if it is confidently worse.',
  },
  failOnWorse: {
    kind: FLAG,
    group: 'Rules',
    policy: ['failOnWorse'],
    holds: 'relative',
    help: 'Fail a gating cell that, taken alone, is confidently worse than its control or the base run.',
  },
  maxErrorRate: {
    kind: SHARE,
    group: 'Rules',
    policy: ['maxErrorRate'],
    takes: 'SHARE',
    holds: 'absolute',
    help: 'The largest share of infrastructure errors that a gating cell may have.',
  },
  intervals: {
    kind: choice('standard', 'strict'),
    group: 'Rules',
    policy: ['intervals'],
    takes: 'KIND',
    help: '`standard`, or `strict` for a t interval that never has zero width.',
  },
  config: {
    kind: NAME,
    group: 'Rules',
    takes: 'FILE',
    help: 'A policy file, in YAML or JSON, or `none`. The default is `liftgate.yml`, if the working folder has one.',
  },
  control: {
    kind: NAME,
    group: 'Reading',
    policy: ['control', 'compare.control'],
    takes: 'NAME',
    help: "The control arm's name, where the results do not say. A harness's name compares harnesses.",
  },
  arms: { kind: NAMES, group: 'Reading', takes: 'A,B', help: 'Comma-separated arm names to find in test names.' },
  columns: {
    kind: COLUMNS,
    group: 'Reading',
    policy: ['columns'],
    wholeRun: true,
    takes: 'PAIRS',
    help: 'What the columns of a table are, as role=column pairs: `case=question_id,score=judge_score,tag=category`.',
  },
  scorer: {
    kind: NAME,
    group: 'Reading',
    policy: ['scorer'],
    takes: 'NAME',
    help: 'Which named score decides whether an attempt passes.',
  },
  passScore: {
    kind: NUMBER,
    group: 'Reading',
    policy: ['passScore'],
    takes: 'SCORE',
    help: 'The score from which an attempt passes. Defaults to 1.',
  },
  base: {
    kind: LINES,
    group: 'Other runs',
    takes: 'PATH',
    help: 'Result files of the base run. With `base-artifact`, paths inside it.',
  },
  baseConfig: {
    kind: NAME,
    group: 'Other runs',
    takes: 'FILE',
    help: "The base's policy file. Defaults on GitHub, or with a recheck, to `config` as it is on the base commit.",
  },
  history: {
    kind: LINES,
    group: 'Other runs',
    takes: 'PATH',
    help: 'Result files of earlier runs. History never gates.',
  },
  expectedShards: {
    kind: wholeNumber(1),
    group: 'Other runs',
    takes: 'N',
    help: 'How many result files there must be; with `artifact`, how many artifacts.',
  },
  allowEmpty: {
    kind: FLAG,
    group: 'Other runs',
    default: 'false',
    help: 'Pass when there are no results, or only skipped attempts.',
  },
  allowMissingBase: { kind: FLAG, group: 'Other runs', default: 'false', help: 'Pass when no base run exists yet.' },
  reportOnly: {
    kind: FLAG,
    group: 'Output',
    default: 'false',
    help: 'Publish the outcome but do not fail on it. Bad input still fails.',
  },
  htmlOutputs: {
    kind: FLAG,
    group: 'Output',
    default: 'false',
    help: 'Put inputs, outputs and whole explanations in the HTML report. They stay out of the comment, the JSON and the log.',
  },
  artifact: {
    kind: LINES,
    group: 'GitHub',
    help: "Names or globs of this run's artifacts, one a line. Under workflow_run, the triggering run's.",
  },
  baseArtifact: {
    kind: LINES,
    group: 'GitHub',
    help: 'Names or globs of the artifacts to find on the base branch, one a line.',
  },
  historyRuns: {
    kind: wholeNumber(0, 100),
    group: 'GitHub',
    default: '0',
    help: 'How many earlier runs of `base-artifact` to read as history, up to 100. The base run is one of them.',
  },
  allowAccept: {
    kind: FLAG,
    group: 'GitHub',
    default: 'false',
    help: 'Let someone with write permission accept a known drop by a comment.',
  },
  comment: {
    kind: WHEN_TO_COMMENT,
    group: 'GitHub',
    default: 'always',
    help: '`always`, `on-failure` (an existing comment is still updated) or `never`.',
  },
  commentKey: {
    kind: NAME,
    group: 'GitHub',
    default: 'default',
    help: "Tells this step's comment from another step's, in at most 100 characters.",
  },
  checkName: { kind: NAME, group: 'GitHub', help: 'Also create a check run of this name on the head commit.' },
  pullRequest: { kind: wholeNumber(1), group: 'GitHub', help: "The pull request's number, for events without one." },
  githubToken: {
    kind: NAME,
    group: 'GitHub',
    default: `\${{ github.token }}`,
    help: 'The token for comments, check runs and artifacts.',
  },
  scores: {
    kind: SCORES,
    group: 'Policy file',
    policy: ['scores'],
    help: "Each score's direction and tolerance, or that it only reports.",
  },
  rules: {
    kind: RULE_LIST,
    group: 'Policy file',
    policy: ['rules'],
    holds: 'absolute',
    help: 'Limits on a check, a slice, a score or effort. Every one applies.',
  },
  protect: {
    kind: PROTECT,
    group: 'Policy file',
    policy: ['protect'],
    help: 'Cases that must not get worse. They are never traded, and may not be skipped, removed or regraded.',
  },
  quarantine: {
    kind: QUARANTINE,
    group: 'Policy file',
    policy: ['quarantine'],
    help: 'Cases that are shown but left out of every rule, until a date.',
  },
  neverGates: {
    kind: FLAG,
    group: 'Policy file',
    policy: ['reportOnly'],
    help: 'Show the numbers, but let no cell fail the run.',
  },
} satisfies Record<string, SettingDefinition<unknown>>;

export type SettingName = keyof typeof TABLE;

export type Values = { [Name in SettingName]: ValueOf<(typeof TABLE)[Name]['kind']> };

export type Settings = Partial<Values>;

export const SETTINGS: { [Name in SettingName]: SettingDefinition<Values[Name]> } = TABLE;

export function settingsWhere(holds: (setting: SettingDefinition<unknown>) => unknown): SettingName[] {
  return Object.keys(TABLE)
    .filter((name): name is SettingName => name in TABLE)
    .filter((name) => holds(SETTINGS[name]));
}

export const INPUTS = settingsWhere(({ group }) => group !== 'Policy file');
export const FLAGS = INPUTS.filter((name) => SETTINGS[name].group !== 'GitHub');

/** As an input or a flag spells it. */
export function inputName(name: SettingName): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function settingsOf(
  names: SettingName[],
  read: <Name extends SettingName>(name: Name) => Settings[Name],
): Settings {
  const settings: Settings = {};
  const copy = <Name extends SettingName>(name: Name) => {
    settings[name] = read(name);
  };
  names.forEach(copy);
  return settings;
}
