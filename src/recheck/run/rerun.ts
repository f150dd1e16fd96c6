// Carries out a recheck: the plan asks for rounds, and the user's command is run for them.

import type { Options, RecheckOptions } from '../../config/options.js';
import { countsOfRun } from '../../model/cells.js';
import { countOf, InputError, type Message, say, trusted } from '../../model/message.js';
import { baseRunOf, type Evidence, newRun, type Run } from '../../model/run.js';
import { ran } from '../../model/tally.js';
import { roughly } from '../../report/text/figures.js';
import { withoutNeedOfBase } from '../../results/load/evidence.js';
import type { Loader } from '../../results/load/loader.js';
import { planRecheck } from '../plan/planner.js';
import { addRound, Ledger, type Round, type RoundAttempts, type Strategy } from '../plan/rounds.js';
import { makeBaseCopy } from './base-copy.js';
import { Caller, layoutOf } from './caller.js';
import { type Command, cannotSelectIn, commandFrom, reproduction } from './command.js';
import { CACHED, SEEDED, sourceOfCopies } from './copies.js';
import { findRepository, type GitRepository } from './git.js';
import { makeBase } from './made-base.js';
import { RoundRunner } from './round-runner.js';
import { clearAbandoned } from './scratch.js';
import { headEnvironment } from './shell.js';
import { type RecheckHost, Workspace } from './workspace.js';

type WithRecheck = Options & { recheck: RecheckOptions };

interface RecheckParts {
  command: Command;
  /** Without one, git is never run, no base run is made, and rounds can name only this checkout. */
  repository?: GitRepository;
  loader: Loader;
  host: RecheckHost;
}

function describe({ purpose, requests, isWhole }: Round, ledger: Ledger): Message {
  const repeat = requests.reduce((most, request) => Math.max(most, request.repeat), 0);
  const checkouts = new Set(requests.map(({ checkout }) => checkout));
  const where =
    checkouts.size > 1 ? say`on each commit` : checkouts.has('base') ? say`on the base` : say`on this commit`;
  const price = isWhole ? ledger.wholeRun.price : ledger.priceOfRequests(requests);
  const cost =
    ledger.meanCost === undefined ? say`` : say`, for about ${trusted(roughly('cost', price * ledger.meanCost))}`;
  return say`${purpose}, ${countOf(repeat, 'attempt')} a case ${where}. That is ${countOf(price, 'attempt')}${cost}`;
}

function ledgerFor(run: Run, options: RecheckOptions, { driver }: Command): Ledger {
  const { count, dollars } = options.budget;
  const most = count ? Math.floor(count.firstRuns * ran(countsOfRun(run)) + count.attempts) : Number.POSITIVE_INFINITY;
  const { isDefaultBudget: isDefault, runsBase: canRunBase } = options;
  const ledger = new Ledger(most, run, { dollars, isDefault, canRunBase, driver });
  if (dollars !== undefined && ledger.meanCost === undefined)
    throw new InputError(
      say`\`recheck-budget\` is in dollars, and the results record no cost. Give it as a number of attempts, such as \`300\`.`,
    );
  return ledger;
}

export async function runRecheck(
  evidence: Evidence,
  { recheck: options, results, policy }: WithRecheck,
  { command, repository, loader, host }: RecheckParts,
  strategies?: Strategy[],
): Promise<Evidence> {
  const { run } = evidence;
  // Such a run is an error whatever a recheck would show, so no attempt is bought for it.
  if (ran(countsOfRun(run)) === 0 || run.incomplete.length > 0)
    return repository ? withoutNeedOfBase(evidence) : evidence;

  const ledger = ledgerFor(run, options, command);
  const workspace = new Workspace(repository?.root ?? process.cwd(), options.minutes, host);
  try {
    workspace.preserve([...loader.filesRead]);
    await clearAbandoned(workspace.scratch);
    const layout = layoutOf(results, loader, command.text, run.driver);
    const head = { cwd: process.cwd(), env: headEnvironment(host.secrets) };
    const copyBase = repository && (() => makeBaseCopy(repository, workspace, head, options.setup));
    const caller = new Caller(workspace, { command, head, copyBase, layout, loader });

    let { base } = evidence;
    if (repository && !(base && 'run' in base)) {
      base = await makeBase(caller, repository, run, ledger.wholeRun.repeat, base);
      if ('missing' in base) return { ...evidence, base };
    }

    const firstRuns = { head: run, base: baseRunOf({ base })?.run ?? newRun() };
    const selecting = { ...command, runsAll: cannotSelectIn(Object.values(firstRuns), command) };
    const runner = new RoundRunner(caller, selecting, firstRuns, ledger);
    const plan = planRecheck({ ...evidence, base }, policy, ledger, strategies);
    const fresh: RoundAttempts = { head: new Map(), base: new Map() };
    let step = plan.next();
    for (let number = 1; !step.done; number++) {
      host.log(say`Recheck, round ${number}: ${describe(step.value, ledger)}.`);
      const attempts = await runner.run(step.value);
      addRound(fresh, attempts);
      if (sourceOfCopies(firstRuns, fresh) === 'cache') ledger.close(CACHED);
      step = plan.next(attempts);
    }
    const found = step.value;
    const recheck = {
      ...found,
      ending: (found.status === 'budget' && runner.overspending) || found.ending,
      baseCommit: repository?.baseCommit,
      reproduce: reproduction(found, selecting, layout),
    };
    const seeded = sourceOfCopies(firstRuns, fresh) === 'seed' ? [SEEDED] : [];
    return { ...evidence, base, recheck, findings: [...evidence.findings, ...seeded] };
  } finally {
    await workspace.cleanUp();
  }
}

/** The same evidence with a recheck's, and with a base run if it had none. */
export function rechecked(
  evidence: Evidence,
  options: WithRecheck,
  loader: Loader,
  host: RecheckHost,
): Promise<Evidence> {
  if (process.platform === 'win32')
    throw new InputError(
      say`\`recheck\` does not run on Windows, where liftgate could not stop the command. Use Linux, macOS or WSL.`,
    );
  const command = commandFrom(options.recheck.command, evidence.run.driver);
  const repository = options.recheck.runsBase ? findRepository(options.recheck.base, host.base) : undefined;
  return runRecheck(evidence, options, { command, repository, loader, host });
}
