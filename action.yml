name: liftgate AI eval gate
description: Gate a pull request on AI eval results, with lift, intervals and a next step in one comment.
author: The liftgate authors
branding:
  icon: trending-up
  color: green

# `npm run bundle` writes the inputs from src/config/settings.ts.
inputs:
  results:
    description: Files, folders or globs, one a line; label=path names their harness. With `artifact`, paths inside it. Defaults to the records of the newest commit in .reeval/runs.
  fail-on-regression:
    description: "Fail on a drop that chance does not explain: in the suite, a model, an eval, a slice, a case, a check or a score."
  recheck:
    description: The eval command, for buying the attempts that settle a lift or a drop. It implies `fail-on-regression`, unless `recheck-base` is `none`.
  recheck-setup:
    description: A command to run once in the copy of the base commit, such as `npm ci`.
  recheck-base:
    description: The base commit is the merge base of HEAD and this git revision. Defaults on GitHub to the commit that the evals were merged with, and else to the default branch. `none` compares only arms, and needs no git history.
  recheck-budget:
    description: "The most that the recheck may buy: a number of attempts or a percentage of the first run's, dollars such as `$5`, or both, as in `300, $5`. Defaults to 500%, plus 200."
  recheck-timeout:
    description: Minutes for all of the recheck.
    default: "30"
  allow-trades:
    description: Single broken cases do not block if at least as many were fixed. On under a `recheck` that runs the base, and else off.
  fail-on-eval-change:
    description: Block, until it is accepted, a change that removes or alters what is measured.
  tolerance:
    description: A drop in pass rate smaller than this is no regression. Defaults to 0.
  min-coverage:
    description: The least share of the base's, or the control's, cases that must be compared. Defaults to 80% under `fail-on-regression`.
  slice-by:
    description: The tags that define slices, or `none`. Defaults to every tag that suits.
  gate:
    description: "When a gating cell passes: `all`, `any`, `lift-only`, or a pass rate such as `0.8` or `80%`."
  compare-gate:
    description: "Which cells of a comparison can fail the run: `variants` (the default), `all` or `none`."
  min-lift:
    description: "Fail a variant whose lift's lower bound is below this: from -1 to 1, or a percentage."
  pool-lift:
    description: Hold each arm to `minLift` over all its evals together. One eval then blocks only if it is confidently worse.
  fail-on-worse:
    description: Fail a gating cell that, taken alone, is confidently worse than its control or the base run.
  max-error-rate:
    description: The largest share of infrastructure errors that a gating cell may have.
  intervals:
    description: "`standard`, or `strict` for a t interval that never has zero width."
  config:
    description: A policy file, in YAML or JSON, or `none`. The default is `liftgate.yml`, if the working folder has one.
  control:
    description: The control arm's name, where the results do not say. A harness's name compares harnesses.
  arms:
    description: Comma-separated arm names to find in test names.
  columns:
    description: "What the columns of a table are, as role=column pairs: `case=question_id,score=judge_score,tag=category`."
  scorer:
    description: Which named score decides whether an attempt passes.
  pass-score:
    description: The score from which an attempt passes. Defaults to 1.
  base:
    description: Result files of the base run. With `base-artifact`, paths inside it.
  base-config:
    description: The base's policy file. Defaults on GitHub, or with a recheck, to `config` as it is on the base commit.
  history:
    description: Result files of earlier runs. History never gates.
  expected-shards:
    description: How many result files there must be; with `artifact`, how many artifacts.
  allow-empty:
    description: Pass when there are no results, or only skipped attempts.
    default: "false"
  allow-missing-base:
    description: Pass when no base run exists yet.
    default: "false"
  report-only:
    description: Publish the outcome but do not fail on it. Bad input still fails.
    default: "false"
  html-outputs:
    description: Put inputs, outputs and whole explanations in the HTML report. They stay out of the comment, the JSON and the log.
    default: "false"
  artifact:
    description: Names or globs of this run's artifacts, one a line. Under workflow_run, the triggering run's.
  base-artifact:
    description: Names or globs of the artifacts to find on the base branch, one a line.
  history-runs:
    description: How many earlier runs of `base-artifact` to read as history, up to 100. The base run is one of them.
    default: "0"
  allow-accept:
    description: Let someone with write permission accept a known drop by a comment.
    default: "false"
  comment:
    description: "`always`, `on-failure` (an existing comment is still updated) or `never`."
    default: always
  comment-key:
    description: Tells this step's comment from another step's, in at most 100 characters.
    default: default
  check-name:
    description: Also create a check run of this name on the head commit.
  pull-request:
    description: The pull request's number, for events without one.
  github-token:
    description: The token for comments, check runs and artifacts.
    default: ${{ github.token }}

outputs:
  outcome:
    description: "`pass`, `fail` or `error`."
  failed-cells:
    description: How many gating cells failed.
  helped:
    description: How many cells helped.
  worse:
    description: How many cells made it worse.
  regressions:
    description: How many regressions the scan found, whether or not a rule blocks them.
  accepted:
    description: "`true` if a maintainer accepted this commit's drop under `allow-accept`. `outcome` is unchanged."
  report-path:
    description: The path of the JSON report.
  markdown-path:
    description: The path of the comment's Markdown.
  html-path:
    description: The path of the report as one HTML file, which works offline.
  comment-url:
    description: The comment's address, if there is one.

runs:
  using: node24
  main: dist/action/index.js
