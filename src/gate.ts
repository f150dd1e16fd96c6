import { gatherEvidence, type Sources } from './collect/evidence.js';
import type { Inputs } from './config/inputs.js';
import { type Options, optionsFrom } from './config/options.js';
import { judge } from './judge/judge.js';
import type { Finding } from './model/finding.js';
import type { Message } from './model/message.js';
import type { Report } from './model/report.js';
import type { Evidence } from './model/run.js';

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
  return judge({ ...evidence, findings: [...evidence.findings, ...vetted] }, options.policy);
}
