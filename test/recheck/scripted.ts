// Runs the real planner and judge on scripted attempts, with no git and no bash.
// A script gives each case a letter an attempt: the first run's, then the fresh ones, of which the last repeats.
// A letter is Pass, Fail, Error, `-` for an attempt that never comes back, or a score in tenths. A `p`, an `f` or a 0 fails a check.

import { join } from 'node:path';
import { prepare } from '../../src/baseline/prepare.js';
import { Inputs, optionsFrom } from '../../src/config/options.js';
import { judge } from '../../src/judge/judge.js';
import { talliesByCellCase } from '../../src/model/cells.js';
import { say } from '../../src/model/message.js';
import { planRecheck } from '../../src/recheck/plan/planner.js';
import { Ledger } from '../../src/recheck/plan/rounds.js';
import { gatherEvidence } from '../../src/results/load/evidence.js';
import { findOnDisk } from '../../src/results/load/find/on-disk.js';
import { Loader } from '../../src/results/load/loader.js';
import { folderWith, jsonLines } from '../support/files.js';
import { rowOf } from '../support/repository.js';

/** Reads first runs as the pipeline does. `files` has `results.jsonl`, and may have `base.jsonl` and `config.yml`. */
export async function firstRuns(files, inputs) {
  const folder = folderWith(files);
  const paths = Object.keys(files).map((file) => [file.split('.')[0], join(folder, file)]);
  const values = { ...Object.fromEntries(paths), ...inputs };
  const options = await optionsFrom(new Inputs((name) => values[name], say`the inputs`));
  const loader = new Loader(options, () => {});
  return { options, loader, evidence: await gatherEvidence(options, loader) };
}

/**
 * `changes` holds what differs on the head. `extra(name)` gives more columns, in one row for each cell that runs the case.
 * `whole` gives the letters of cases that do otherwise in a second whole run.
 */
export async function scripted(base, changes, settings = {}) {
  const { budget = 450, isDefault = false, config = '{}', extra = () => ({}), whole = {} } = settings;
  const scripts = { base, head: { ...base, ...changes } };
  const made = { base: {}, head: {} };
  const attemptAt = (checkout, name, isWhole) => {
    const letters = scripts[checkout][name];
    made[checkout][name] = (made[checkout][name] ?? 0) + 1;
    const letter = (isWhole && whole[name]) || letters[Math.min(made[checkout][name], letters.length) - 1];
    return letter === '-' ? [] : [extra(name)].flat().map((columns) => ({ ...rowOf(name, letter), ...columns }));
  };
  const firstRun = (checkout) => jsonLines(Object.keys(scripts[checkout]).flatMap((name) => attemptAt(checkout, name)));
  const files = { 'results.jsonl': firstRun('head'), 'base.jsonl': firstRun('base'), 'config.yml': config };
  const { options, loader, evidence } = await firstRuns(files, { recheck: 'never run' });
  const ledger = new Ledger(budget, evidence.run, { isDefault });

  async function attemptsIn(checkout, { requests, isWhole }) {
    const rows = requests
      .filter((request) => request.checkout === checkout)
      .flatMap(({ case: { key }, repeat }) =>
        Array.from({ length: repeat }, () => attemptAt(checkout, key, isWhole)).flat(),
      );
    ledger.record(rows.length);
    if (rows.length === 0) return new Map();
    const folder = folderWith({ 'fresh.jsonl': jsonLines(rows) });
    const { run } = await loader.forRerun(folder).fromFolder(await findOnDisk(folder));
    return new Map([...talliesByCellCase(run)].map(([key, { attempts }]) => [key, attempts]));
  }

  const rounds = [];
  const plan = planRecheck(evidence, options.policy, ledger);
  let step = plan.next();
  while (!step.done) {
    rounds.push(step.value);
    step = plan.next({ head: await attemptsIn('head', step.value), base: await attemptsIn('base', step.value) });
  }
  const judged = (recheck) => judge(prepare({ ...evidence, recheck }, options.policy), options.policy);
  const report = judged(step.value);
  const states = Object.fromEntries(report.recheck.cases.map((each) => [each.case, each.state]));
  return { rounds, recheck: step.value, report, states, judged };
}
