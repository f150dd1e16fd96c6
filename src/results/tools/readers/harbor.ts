import * as v from 'valibot';
import { entryOf } from '../../../model/collections.js';
import { type Message, say } from '../../../model/message.js';
import { type Attempt, caseIn, cellIn, evalIn, newReading, type Reading } from '../../../model/reading.js';
import type { JsonDocument } from '../../syntax/json.js';
import { check, has, Name, optional, rewriteWith } from '../../syntax/validate.js';
import { sumOfKnown } from '../../values.js';

const FIX = rewriteWith('Harbor');
const NO_DATASET = 'adhoc';

const Step = v.object({
  agent_result: optional.object({
    n_input_tokens: optional.number,
    n_output_tokens: optional.number,
    cost_usd: optional.number,
  }),
  agent_execution: optional.object({ started_at: optional.text, finished_at: optional.text }),
  exception_info: optional.object({ exception_type: optional.text }),
});

const Trial = v.object({
  ...Step.entries,
  trial_name: Name,
  task_name: Name,
  source: optional.name,
  started_at: optional.text,
  config: optional.object({ job_id: optional.text, agent: optional.object({ skills: optional.list(v.unknown()) }) }),
  agent_info: v.object({ name: Name, model_info: optional.object({ name: optional.name }) }),
  verifier_result: optional.object({ rewards: optional.record(optional.number) }),
  step_results: optional.list(Step),
});

const TrialsByValue = v.record(v.string(), v.array(Name));

const Job = v.object({
  id: optional.text,
  n_total_trials: v.number(),
  started_at: optional.text,
  finished_at: optional.text,
  stats: v.object({
    evals: v.record(
      v.string(),
      v.object({
        reward_stats: optional.record(TrialsByValue),
        exception_stats: v.nullish(TrialsByValue),
      }),
    ),
  }),
});

/** What a trial file and its job's file both know of a trial. */
interface TrialResult extends Pick<Attempt, 'time' | 'tokens' | 'cost' | 'startError'> {
  name: string;
  dataset: string;
  task: string;
  agent: string;
  model?: string | null;
  skills: string[];
  rewards: Map<string, number | null | undefined>;
  exception?: string | null;
}

function explainThreshold({ passScore = 1, graded }: { passScore?: number; graded: boolean }): Message | undefined {
  return graded
    ? say`Harbor's mean gives partial credit. Here a trial passes from a reward of ${passScore}; \`pass-score\` changes that.`
    : undefined;
}

/** Each trial is a run with its own id, so that it counts once whichever files hold it. */
function runOf(trial: TrialResult, header?: { startedAt?: string | null; shard?: string | null }): Reading {
  const { name: trialName, dataset, task, agent, model, skills, rewards, exception, ...effort } = trial;
  const choices = [...rewards.keys()].sort((a, b) => Number(b === 'reward') - Number(a === 'reward'));
  const kinds = new Map(choices.map((name) => [name, { aside: true }]));
  const needsScorer = choices.length > 1 && !rewards.has('reward');
  const scoring = { choices, main: choices[0], needsScorer, kinds, explainThreshold };
  const run = newReading(scoring, { ...header, id: `harbor:${trialName}` });
  const scores = [...rewards].flatMap(([name, value]) =>
    typeof value === 'number' ? [{ name, value, reason: `${trialName}: ${name} ${value}` }] : [],
  );
  const arm = skills.join('+') || 'without';
  const harness = model ? `${agent}:${model}` : agent;
  const cell = cellIn(evalIn(run, dataset), { arm, harness, agent, traits: { skills: arm } });
  // A trial can have an exception and a reward: a timeout that was graded still counts.
  const reason = exception ?? (scores.length > 0 ? undefined : `${trialName} has no reward`);
  cell.attempts.push({ case: caseIn(cell, task), ifUnscored: 'error', scores, reason, error: exception, ...effort });
  if (scores.length === 0)
    run.notes.push(
      say`Harbor's mean counts a trial with no reward as 0. Here it is an error, and left out of the rates.`,
    );
  return run;
}

const skillName = (skill: unknown) =>
  typeof skill === 'string' ? (skill.split('/').findLast(Boolean) ?? skill) : JSON.stringify(skill);

function readTrial(file: string, value: unknown): Reading {
  const trial = check(Trial, value, { file }, FIX);
  const steps = trial.agent_result || trial.step_results.length === 0 ? [trial] : trial.step_results;
  const result: TrialResult = {
    name: trial.trial_name,
    dataset: trial.source ?? NO_DATASET,
    task: trial.task_name,
    agent: trial.agent_info.name,
    model: trial.agent_info.model_info?.name,
    skills: (trial.config?.agent?.skills ?? []).map(skillName).sort(),
    rewards: new Map(Object.entries(trial.verifier_result?.rewards ?? {})),
    exception: [trial, ...trial.step_results].find((step) => step.exception_info)?.exception_info?.exception_type,
    time: sumOfKnown(
      steps.map(({ agent_execution: ran }) => Date.parse(ran?.finished_at ?? '') - Date.parse(ran?.started_at ?? '')),
    ),
    tokens: sumOfKnown(steps.flatMap(({ agent_result: used }) => [used?.n_input_tokens, used?.n_output_tokens])),
    cost: sumOfKnown(steps.map(({ agent_result: used }) => used?.cost_usd)),
  };
  // The verifier runs even after an agent that crashed before it used a token.
  const startError = result.tokens || /timeout/i.test(result.exception ?? '') ? undefined : result.exception;
  return runOf({ ...result, startError }, { startedAt: trial.started_at, shard: trial.config?.job_id });
}

function trialsIn({ stats }: v.InferOutput<typeof Job>): TrialResult[] {
  const trials = new Map<string, TrialResult>();
  for (const [key, { reward_stats, exception_stats }] of Object.entries(stats.evals)) {
    const [agent = key, ...rest] = key.split('__');
    const dataset = rest.pop() ?? NO_DATASET;
    const model = rest.join('__');
    const trialNamed = (name: string) => {
      const task = name.includes('__') ? name.slice(0, name.lastIndexOf('__')) : name;
      return entryOf(trials, name, () => ({ name, dataset, task, agent, model, skills: [], rewards: new Map() }));
    };
    for (const [rewardName, byValue] of Object.entries(reward_stats ?? {})) {
      for (const [text, names] of Object.entries(byValue)) {
        const reward = Number.parseFloat(text);
        for (const name of names) trialNamed(name).rewards.set(rewardName, Number.isNaN(reward) ? null : reward);
      }
    }
    for (const [exception, names] of Object.entries(exception_stats ?? {})) {
      for (const name of names) trialNamed(name).exception = exception;
    }
  }
  return [...trials.values()];
}

function readJob(file: string, value: unknown): Reading[] {
  const job = check(Job, value, { file }, FIX);
  const trials = trialsIn(job);
  const run = newReading({}, { startedAt: job.started_at, shard: job.id });
  if (job.finished_at && trials.length < job.n_total_trials) {
    run.incomplete.push(
      say`The job in ${file} ended, but ${job.n_total_trials - trials.length} of its ${job.n_total_trials} trials have neither a reward nor an exception. Look at their verifier's output, and run them again.`,
    );
  } else if (job.finished_at === null || trials.length < job.n_total_trials) {
    run.incomplete.push(
      say`The job in ${file} did not finish: it has results for ${trials.length} of ${job.n_total_trials} trials. Resume it, or run it again.`,
    );
  }
  return [run, ...trials.map((trial) => ({ ...runOf(trial), standIn: true }))];
}

export function read({ file, value }: JsonDocument): Reading | Reading[] {
  return has(value, 'n_total_trials') ? readJob(file, value) : readTrial(file, value);
}
