// Carries out a recheck: the plan asks for rounds, and the user's command is run for them.

import type { Options, RecheckOptions } from '../../config/options.js';
import { countsOfRun } from '../../model/cells.js';
import { countOf, say } from '../../model/message.js';
import type { Recheck } from '../../model/recheck.js';
import type { Evidence } from '../../model/run.js';
import { ran } from '../../model/tally.js';
import { withoutNeedOfBase } from '../../results/load/evidence.js';
import type { Loader } from '../../results/load/loader.js';
import { planRecheck } from '../plan/planner.js';
import type { Planning } from '../plan/rounds.js';
import { Caller, layoutOf } from './caller.js';
import { findCheckout } from './checkout.js';
import { commandFrom } from './command.js';
import { headEnvironment } from './environment.js';
import type { RecheckHost } from './host.js';
import { makeBase } from './made-base.js';
import { reproduction } from './reproduce.js';
import { RoundRunner } from './round-runner.js';
import { Workspace } from './workspace.js';

async function carriedOut(plan: Planning<Recheck>, runner: RoundRunner, { log }: RecheckHost): Promise<Recheck> {
  let step = plan.next();
  for (let number = 1; !step.done; number++) {
    const { purpose, repeat, sides } = step.value;
    const where = sides.length > 1 ? say`on each commit` : say`on this commit`;
    log(say`Recheck, round ${number}: ${purpose}, ${countOf(repeat, 'attempt')} a case ${where}.`);
    step = plan.next(await runner.run(step.value));
  }
  return step.value;
}

/** The same evidence with a recheck's, and with a base run if it had none. */
export async function rechecked(
  evidence: Evidence,
  { recheck: options, results, policy }: Options & { recheck: RecheckOptions },
  loader: Loader,
  host: RecheckHost,
): Promise<Evidence> {
  const { run: head, base: stored } = evidence;
  const command = commandFrom(options.command, head.tool);
  const checkout = findCheckout(options.base, host.base);
  const firstAttempts = ran(countsOfRun(head));
  // Such a run is an error whatever a recheck would show, so no attempt is bought for it.
  if (firstAttempts === 0 || head.incomplete.length > 0) return withoutNeedOfBase(evidence);

  const workspace = new Workspace(checkout, options.minutes, host);
  try {
    workspace.preserve([...loader.filesRead]);
    const layout = layoutOf(results, loader);
    const site = { cwd: process.cwd(), env: headEnvironment(host.secrets) };
    const caller = new Caller(workspace, { command, setup: options.setup, head: site, layout, loader });
    const base = stored && 'run' in stored ? stored : await makeBase(caller, checkout, head, stored);
    if ('missing' in base) return { ...evidence, base };

    const budget = Math.floor((options.budget.firstRuns ?? 0) * firstAttempts + (options.budget.attempts ?? 0));
    const runner = new RoundRunner(caller, command, { head, base: base.run }, budget);
    const found = await carriedOut(planRecheck({ ...evidence, base }, policy, budget), runner, host);
    const recheck = {
      ...found,
      ending: (found.status === 'budget' && runner.overspending) || found.ending,
      cost: runner.cost || undefined,
      baseCommit: checkout.baseCommit,
      reproduce: reproduction(found, head, command, layout),
    };
    return { ...evidence, base, recheck };
  } finally {
    workspace.cleanUp.run();
  }
}
