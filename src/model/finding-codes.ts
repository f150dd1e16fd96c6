// Every finding's code. Scripts read these in the JSON report, so one that was released keeps its spelling.

/** Why a cell did not pass. */
type BreachCode =
  | 'case-errored'
  | 'check-gate'
  | 'control-errored'
  | 'effort-budget'
  | 'error-rate'
  | 'gate'
  | 'min-lift'
  | 'mostly-errored'
  | 'no-lift'
  | 'no-pass-score'
  | 'nothing-counted'
  | 'regression'
  | 'rule-lapsed'
  | 'score-bound'
  | 'slice-gate'
  | 'worse';

/** What is different since the base run. */
export type ChangeCode =
  | `matched-${'arm' | 'case' | 'eval' | 'folder' | 'harness'}`
  | 'cases-edited'
  | 'fingerprint-changed'
  | 'looser-gate'
  | 'new'
  | 'new-cases'
  | 'no-longer-run'
  | 'no-shared-cases'
  | 'removed'
  | 'sources-changed';

type EvidenceCode =
  | 'against-record'
  | 'attempts-lost'
  | 'bad-input'
  | 'base-errored'
  | 'base-is-this-run'
  | 'base-of-default-branch'
  | 'base-passed-over'
  | 'base-unfinished'
  | 'cases-in-one-arm'
  | 'cases-lost'
  | 'checks-nothing'
  | 'clean-check-fails'
  | 'control-regressed'
  | 'control-without-variant'
  | 'direction-differs'
  | 'errors-rose'
  | 'fail-replaced'
  | 'history-left-out'
  | 'low-coverage'
  | 'merge-commit-unread'
  | 'model-skipped'
  | 'mostly-replays'
  | 'new-cases-fail'
  | 'no-base'
  | 'no-results'
  | 'nothing-compared'
  | 'nothing-passes'
  | 'other-commit'
  | 'pooled-not-compared'
  | 'stale-files'
  | 'reading'
  | 'repeats-missing'
  | 'replays'
  | 'restricted-run'
  | 'slice-errored'
  | 'stored-outcome-differs'
  | 'unfinished'
  | 'unread-column'
  | 'variant-without-control';

type PolicyCode =
  | 'budget-not-applied'
  | 'drop-not-blocked'
  | 'drop-within-correction'
  | 'effort-rose'
  | 'entry-matches-nothing'
  | 'evals-without-control'
  | 'nothing-gates'
  | 'nothing-to-compare'
  | 'over-budget'
  | 'pass-score-off-scale'
  | 'quarantine-ended'
  | 'quarantine-matches-nothing'
  | 'quarantined'
  | 'required-eval-missing'
  | 'rule-names-nothing'
  | 'too-few-for-fail-on-worse'
  | 'untested';

type AdviceCode =
  | 'dispersion'
  | 'drift'
  | 'partial-runs'
  | 'model-changed'
  | 'next-step'
  | 'pairwise'
  | 'pairwise-judge-failed'
  | 'pooled-effect'
  | 'replay'
  | 'small-sample'
  | 'smallest-drop'
  | 'unpaired'
  | 'unsure'
  | 'within-allowance'
  | 'zero-width';

/** How the evals themselves have changed. */
type MeasuringCode =
  | 'base-policy-unread'
  | 'evals-changed'
  | 'falls-quarantined'
  | 'grading-changed'
  | 'measure-lost'
  | 'measure-retyped'
  | 'new-measures'
  | 'policy-changed'
  | 'policy-loosened'
  | 'policy-unread'
  | 'scales-differ'
  | 'scores-name-nothing'
  | 'which-way-is-better';

type RecheckCode =
  | 'already-accepted'
  | 'base-fails-too'
  | 'base-made'
  | 'base-made-alike'
  | 'base-made-broken'
  | 'base-made-weak'
  | 'could-trade'
  | 'fails-in-whole-run'
  | 'fails-on-both'
  | 'fresh-check-fails'
  | 'lift-attempts'
  | 'may-be-broken'
  | 'no-recheck'
  | 'protect-matches-nothing'
  | 'protected-lost'
  | 'recheck'
  | 'recheck-cleared'
  | 'recheck-failed'
  | 'recheck-unsettled'
  | 'repeats-are-copies'
  | 'same-on-both'
  | 'trade'
  | 'whole-run-unsure';

type HostCode =
  | 'acceptance-unknown'
  | 'accepted'
  | 'fork'
  | 'green-on-rerun'
  | 'how-to-accept'
  | 'no-check-run'
  | 'no-outputs'
  | 'not-on-the-head';

export type FindingCode =
  BreachCode | ChangeCode | EvidenceCode | PolicyCode | AdviceCode | MeasuringCode | RecheckCode | HostCode;
