import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as core from '@actions/core';
import { ofSeverity } from '../model/finding.js';
import type { Annotation } from '../model/hosting.js';
import { type Message, reasonOf, say } from '../model/message.js';
import { annotationsOf, plainText } from '../report/annotations.js';
import type { Block } from '../report/blocks.js';
import { commentMarkdown, summaryMarkdown } from '../report/fit.js';
import { COMMENT_LIMITS, layOut, withFoldsNamed } from '../report/layout.js';
import type { JobContext } from '../report/sections/footer.js';
import type { Report } from '../report/types/report.js';
import { reportJson } from '../report/writers/json.js';
import { toText } from '../report/writers/terminal.js';
import { jsonText, logSafe } from '../report/writers/untrusted.js';

/** The only way into the job's log. Everything is sanitised, since the runner obeys commands found there. */
export const log = {
  info: (message: Message) => core.info(plainText(message)),
  warning: (message: Message) => core.warning(plainText(message)),
  error: (message: Message) => core.error(plainText(message)),
  document: (blocks: Block[]) => core.info(toText(blocks, false)),
  group(title: Message) {
    core.startGroup(plainText(title));
    return { write: (line: string) => core.info(logSafe(line)), close: core.endGroup, stream: process.stdout };
  },
  annotation({ message, title, path, line }: Annotation, blocking: boolean) {
    (blocking ? core.error : core.warning)(message, { title, file: path, startLine: line });
  },
};

/** The runner shows ten errors and ten warnings a step. Two of each are left for the verdict and for failures to publish. */
const MOST_ANNOTATIONS = 8;

async function writeFiles(report: Report, context: JobContext): Promise<void> {
  const folder = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), 'liftgate-'));
  const write = (output: string, name: string, content: string) => {
    writeFileSync(join(folder, name), content);
    setOutputs({ [output]: join(folder, name) });
  };
  write('report-path', 'report.json', jsonText(reportJson(report)));
  write('markdown-path', 'report.md', commentMarkdown(report, context));
  const { runPage } = await import('../report/html/run-page.js');
  write('html-path', 'report.html', runPage(report, context));
}

/** The report in the job's log, with its annotations. */
export function announce(report: Report, context: JobContext): void {
  log.document(withFoldsNamed(layOut(report, COMMENT_LIMITS, context), say`In the job summary`));
  const problems = ofSeverity(report.findings, 'problem').slice(0, MOST_ANNOTATIONS / 2);
  for (const problem of problems) (report.blocking ? log.error : log.warning)(problem);
  for (const annotation of annotationsOf(report, MOST_ANNOTATIONS - problems.length))
    log.annotation(annotation, report.blocking);
  // Every run from a fork has the `fork` finding, so it does not merit a warning on the job.
  const warnings = ofSeverity(report.findings, 'doubt', 'warning', 'caution').filter(({ code }) => code !== 'fork');
  for (const warning of warnings.slice(0, MOST_ANNOTATIONS)) log.warning(warning);
}

/** Returns why an output could not be set, if it could not. */
export function setOutputs(outputs: Record<string, unknown>): Message | undefined {
  try {
    for (const [name, value] of Object.entries(outputs)) core.setOutput(name, value);
    return undefined;
  } catch (error) {
    return say`The step's outputs could not be written: ${reasonOf(error)}. Check the runner's disk, and run the job again.`;
  }
}

export function outputsOf({ outcome, totals, regressions, accepted }: Report): Record<string, unknown> {
  const { failed, helped, worse } = totals;
  return {
    outcome,
    'failed-cells': failed,
    helped,
    worse,
    regressions: regressions.length,
    accepted: accepted !== undefined,
  };
}

/** Outputs, files and the job summary, none of which needs a token. A second call replaces the first's. */
export async function record(report: Report, context: JobContext): Promise<void> {
  setOutputs(outputsOf(report));
  // A full disk must not keep the verdict from the pull request.
  const steps = [
    () => writeFiles(report, context),
    () => core.summary.addRaw(summaryMarkdown(report, context)).write({ overwrite: true }),
  ];
  for (const step of steps) {
    try {
      await step();
    } catch (error) {
      log.warning(say`Part of the report could not be written: ${reasonOf(error)}.`);
    }
  }
}
