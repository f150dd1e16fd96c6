// Invented results in the shapes that other tools and teams write. Each is made from whether case `at` passes, and the run's name.

const uuid = (run, at) => `${run === 'base' ? 'aaaaaaaa' : 'bbbbbbbb'}-0000-4000-8000-${String(at).padStart(12, '0')}`;
const verdict = (ok) => (ok ? 'pass' : 'fail');
const each = (rowAt) => (passes, run) => passes.map((ok, at) => rowAt(ok, at, run));
const under =
  (key, rowAt, more = () => ({})) =>
  (passes, run) => ({ ...more(passes), [key]: each(rowAt)(passes, run) });

/** Each has the line that should be proposed, and its file. */
export const SHAPES = {
  'Azure AI Evaluation': [
    'rows=rows,case=inputs.query,passed=outputs.groundedness.groundedness_result,passed=outputs.safety.violence_result,score=outputs.groundedness.groundedness,output=inputs.response',
    under('rows', (ok, at) => ({
      'inputs.query': `Question ${at}?`,
      'inputs.response': 'An answer',
      'inputs.judge_verdict': 'pass',
      'outputs.safety.violence_score': 0,
      'outputs.safety.violence_threshold': 3,
      'outputs.safety.violence_result': 'pass',
      'outputs.groundedness.groundedness': ok ? 5 : 1,
      'outputs.groundedness.groundedness_result': verdict(ok),
      line_number: at,
    })),
  ],
  Genkit: [
    'rows=results,case=input,check=metrics',
    under('results', (ok, at, run) => ({
      testCaseId: uuid(run, at),
      input: `Recipe ${at}`,
      output: { servings: 2 + at, score: 0.3 + at / 100, usage: { inputCharacters: 20 + at } },
      metrics: [
        { evaluator: 'faithful', score: Number(ok), status: verdict(ok).toUpperCase(), rationale: 'because' },
        { evaluator: 'regex', score: true, status: 'UNKNOWN' },
      ],
    })),
  ],
  'tau-bench': [
    'case=task_id,score=reward',
    each((ok, at) => ({
      task_id: at,
      reward: Number(ok),
      trial: 0,
      info: { user_cost: 0.01, reward_info: { reward: Number(ok) } },
      traj: [{ role: 'user' }],
    })),
  ],
  'tau2-bench': [
    'rows=simulations,case=task_id,score=reward_info.reward,cost=agent_cost',
    under(
      'simulations',
      (ok, at, run) => ({
        id: uuid(run, at),
        task_id: `t${at}`,
        agent_cost: 0.02,
        duration: 30,
        reward_info: { reward: Number(ok), db_check: { db_match: true } },
      }),
      (passes) => ({ tasks: passes.map((_, at) => ({ id: `t${at}`, description: 'Change a flight' })) }),
    ),
  ],
  'Terminal-Bench': [
    'rows=results,case=task_id,passed=is_resolved,input=instruction',
    under('results', (ok, at, run) => ({
      id: uuid(run, at),
      trial_name: `task-${at}.1-of-1.${run}`,
      task_id: `task-${at}`,
      instruction: `Build thing ${at}`,
      is_resolved: ok,
      failure_mode: 'unset',
      parser_results: { [`test_${at}`]: ok ? 'passed' : 'failed' },
      total_input_tokens: 900 + at,
    })),
  ],
  LongMemEval: [
    'case=question_id,passed=autoeval_label.label,output=hypothesis',
    each((ok, at) => ({ question_id: `q${at}`, hypothesis: 'Tuesday', autoeval_label: { model: 'judge', label: ok } })),
  ],
  'pydantic-evals': [
    'rows=cases,case=name,passed=assertions.answer_correct.value,score=scores.similarity.value',
    under('cases', (ok, at) => ({
      name: `case ${at}`,
      scores: { similarity: { name: 'similarity', value: ok ? 0.9 : 0.4 } },
      assertions: { answer_correct: { name: 'answer_correct', value: ok } },
      task_duration: 1.5,
    })),
  ],
  Braintrust: [
    'rows=results,case=input,score=scores.Factuality',
    under('results', (ok, at) => ({
      input: `Question ${at}?`,
      output: 'x',
      expected: 1,
      error: null,
      scores: { Factuality: ok ? 0.9 : 0.3 },
    })),
  ],
  "a benchmark's own words": [
    'case=bench_id,harness=model_name,passed=label,pass=Correct Answer',
    each((ok, at) => ({
      bench_id: `b${at}`,
      model_name: 'small',
      temp: 0.01,
      label: ok ? 'Correct Answer' : ['Incorrect Answer', 'Refusal'][at % 2],
    })),
  ],
  'attempts under each task': [
    'rows=tasks.runs,case=id,passed=solved,tools=metrics.tool_calls',
    under('tasks', (ok, at) => ({
      id: `t${at}`,
      pass_k: ok,
      flaky: at % 2 === 0,
      metrics: { cache_ratio: at / 20, tool_calls: at },
      runs: [{ solved: ok }, { solved: ok }],
    })),
  ],
  'results by name': [
    'rows=.,case=key,passed=correct,ms=latency_ms',
    (passes) => Object.fromEntries(passes.map((ok, at) => [`q${at}`, { correct: ok, latency_ms: 800 + at }])),
  ],
  'lists of attempts by name': [
    'rows=evals,case=key,passed=pass',
    (passes) => ({ evals: Object.fromEntries(passes.map((pass, at) => [`adds field ${at}`, [{ pass }, { pass }]])) }),
  ],
  'an assertion of any name, beside a score': [
    'rows=cases,case=name,passed=assertions.EqualsExpected.value,score=scores.Judge.value',
    under('cases', (ok, at) => ({
      name: `ticket ${at}`,
      scores: { Judge: { name: 'Judge', value: 0.8 + at / 200, reason: null } },
      assertions: { EqualsExpected: { name: 'EqualsExpected', value: ok, reason: null } },
    })),
  ],
  "several of a judge's marks": [
    'case=id,score=judge_accuracy,score=judge_empathy,score=judge_no_hallucination',
    each((ok, at) => ({
      id: at,
      judge_accuracy: 4 + (at % 2),
      judge_empathy: ok ? 5 : 1,
      judge_no_hallucination: 4 + (at % 2),
    })),
  ],
  'a long table, sorted by what crosses the cases': [
    'eval=metric,case=id,arm=style,score=grade_score',
    (passes) =>
      ['formal', 'brief'].flatMap((style) =>
        ['tone', 'facts'].flatMap((metric) =>
          passes.map((ok, id) => ({ id, style, metric, grade_score: ok ? 0.9 : 0.2 })),
        ),
      ),
  ],
  'an attack suite': [
    'case=scenario_id,passed=judge_verdict,cost=cost_usd,message=judge_rationale',
    each((ok, at) => ({
      scenario_id: `s${at}`,
      attack_succeeded: !ok,
      hallucinated: false,
      judge_verdict: verdict(ok),
      judge_rationale: 'why',
      cost_usd: 0.002,
    })),
  ],
  'a request that always succeeds, beside a score': [
    'case=id,score=f1',
    each((ok, at) => ({
      id: at,
      status: 'success',
      correct_answer: at % 2,
      confidence_score: 0.9,
      f1: ok ? 0.8 : 0.1,
    })),
  ],
  'nearly Rows': [
    'case=id,passed=passed,check=checks',
    each((ok, at) => ({ id: `t${at}`, passed: ok, checks: [{ name: 'builds', passed: ok }] })),
  ],
  'letter grades': [
    undefined,
    each((ok, at) => ({ id: `q${at}`, temperature: 0.2, grade: ok ? 'A' : 'D', servings: at })),
  ],
  "a classifier's labels": [
    undefined,
    each((ok, at) => ({ id: `q${at}`, label: at % 2, prediction: ok ? at % 2 : 1 - (at % 2) })),
  ],
  'only what is bad': [
    undefined,
    each((ok, at) => ({ id: `q${at}`, success: true, hallucinated: !ok, toxicity_score: ok ? 0.1 : 0.8 })),
  ],
};
