import { prepare, prepareSeries } from './baseline/prepare.js';
import { type Inputs, type Options, optionsFrom } from './config/options.js';
import type { Policy } from './config/policy.js';
import { trendOf } from './history/trend/replay.js';
import { type BasePolicySources, withBasePolicy } from './judge/base-policy.js';
import { judge } from './judge/judge.js';
import type { Finding } from './model/finding.js';
import type { Message } from './model/message.js';
import type { Evidence } from './model/run.js';
import type { NoRecheck, RecheckHost } from './recheck/run/workspace.js';
import type { Trend } from './report/types/history.js';
import type { Report } from './report/types/report.js';
import { gatherEvidence, type Sources, today, withoutNeedOfBase } from './results/load/evidence.js';
import { Loader } from './results/load/loader.js';
import { gatherSeries } from './results/load/series.js';

/** What the place where the gate runs adds to it. */
export interface Host {
  log(message: Message): void;
  /** Told the paths of the files that were read, before any is judged. */
  onRead?(files: string[]): void;
  /** Where runs come from when that is not the disk. */
  sources?(options: Options): Promise<Sources>;
  /** What only the host can tell about the evidence, such as whether it is from this commit. */
  vet?(evidence: Evidence, options: Options): Promise<Finding[]>;
  fetchBaseFile?: BasePolicySources['fetchFile'];
  /** Asked only if `recheck` is set. */
  forRecheck?(): Promise<RecheckHost | NoRecheck>;
}

async function withRecheck(evidence: Evidence, options: Options, loader: Loader, host: Host): Promise<Evidence> {
  const { recheck } = options;
  const place = recheck && (await host.forRecheck?.());
  if (!recheck || !place) return evidence;
  if ('instead' in place) {
    const noted = { ...evidence, findings: [...evidence.findings, place.instead] };
    return recheck.runsBase ? withoutNeedOfBase(noted) : noted;
  }
  const { rechecked } = await import('./recheck/run/rerun.js');
  return rechecked(evidence, { ...options, recheck }, loader, place);
}

function fromGit(commit: string | undefined): BasePolicySources['fetchFile'] {
  if (commit === undefined) return undefined;
  return async (file) => (await import('./recheck/run/git.js')).fileAtCommit(commit, file) ?? null;
}

/** The whole pipeline, from inputs to a report. Bad input throws an `InputError`. */
export async function runGate(inputs: Inputs, host: Host): Promise<Report> {
  const options = await optionsFrom(inputs);
  const loader = new Loader(options, host.log);
  const evidence = await gatherEvidence(options, loader, await host.sources?.(options));
  host.onRead?.([...loader.filesRead]);
  const vetted = (await host.vet?.(evidence, options)) ?? [];
  const all = await withRecheck({ ...evidence, findings: [...evidence.findings, ...vetted] }, options, loader, host);
  const gather = async (policy: Policy) => {
    const other = { ...options, policy };
    return gatherEvidence(other, new Loader(other, () => {}), await host.sources?.(other));
  };
  const sources = { inputs, gather, fetchFile: host.fetchBaseFile ?? fromGit(all.recheck?.baseCommit) };
  return judge(await withBasePolicy(prepare(all, options.policy), all, options.policy, sources), options.policy);
}

/** The same reading, for many runs and no verdict. */
export async function runTrend(inputs: Inputs, host: Host): Promise<Trend> {
  const options = await optionsFrom(inputs);
  const loader = new Loader(options, host.log);
  const runs = await gatherSeries(options, loader);
  host.onRead?.([...loader.filesRead]);
  return trendOf(prepareSeries(runs, options.policy, today()), options.policy);
}
