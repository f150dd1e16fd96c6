import { gatherEvidence, type Sources, today } from './collect/evidence.js';
import { gatherSeries } from './collect/series.js';
import type { Inputs } from './config/inputs.js';
import { type Options, optionsFrom } from './config/options.js';
import { trendOf } from './judge/history/trend.js';
import { judge } from './judge/judge.js';
import type { Finding } from './model/finding.js';
import type { Message } from './model/message.js';
import type { Report } from './model/report/report.js';
import type { Trend } from './model/report/trend.js';
import type { Evidence } from './model/run.js';
import { prepare, prepareSeries } from './prepare/prepare.js';

/** What the place where the gate runs adds to it. */
export interface Host {
  log(message: Message): void;
  /** Where runs come from when that is not the disk. */
  sources?(options: Options): Promise<Sources>;
  /** What only the host can tell about the evidence, such as whether it is from this commit. */
  vet?(evidence: Evidence, options: Options): Promise<Finding[]>;
}

/** The whole pipeline, from inputs to a report. Bad input throws an `InputError`. */
export async function runGate(inputs: Inputs, host: Host): Promise<Report> {
  const options = await optionsFrom(inputs);
  const evidence = await gatherEvidence(options, host.log, await host.sources?.(options));
  const vetted = (await host.vet?.(evidence, options)) ?? [];
  const prepared = prepare({ ...evidence, findings: [...evidence.findings, ...vetted] }, options.policy);
  return judge(prepared, options.policy);
}

/** The same reading, for many runs and no verdict. */
export async function runTrend(inputs: Inputs, log: Host['log']): Promise<Trend> {
  const options = await optionsFrom(inputs);
  return trendOf(prepareSeries(await gatherSeries(options, log), options.policy, today()), options.policy);
}
