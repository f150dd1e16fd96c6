import { randomUUID } from 'node:crypto';
import * as v from 'valibot';
import type { Annotation } from '../model/hosting.js';
import type { Client } from './client.js';

/** One request takes no more, and a second one could append the same annotations twice. */
export const MOST_CHECK_ANNOTATIONS = 50;

const LONGEST_DESCRIPTION = 140;

const CheckRuns = v.object({ check_runs: v.array(v.object({ external_id: v.nullish(v.string()) })) });

export interface CheckRun {
  name: string;
  commit: string;
  conclusion: 'success' | 'failure' | 'neutral';
  title: string;
  summary: string;
  annotations: Annotation[];
  runUrl?: string;
}

/** Creates it already completed, so that a job which dies later leaves nothing in progress. */
export async function createCheckRun(client: Client, check: CheckRun): Promise<void> {
  const { name, commit, conclusion, title, summary, runUrl } = check;
  const externalId = randomUUID();
  const annotations = check.annotations
    .filter(({ path }) => path)
    .map(({ line = 1, ...annotation }) => ({
      ...annotation,
      start_line: line,
      end_line: line,
      annotation_level: conclusion === 'neutral' ? 'warning' : 'failure',
    }));
  const body = {
    name,
    head_sha: commit,
    external_id: externalId,
    details_url: runUrl,
    status: 'completed',
    conclusion,
    output: { title, summary, annotations },
  };
  await client.retrying(async (isRetry) => {
    // A request that failed may still have made the check run.
    const made = isRetry
      ? await client.once('GET /commits/{ref}/check-runs', { ref: commit, check_name: name }, CheckRuns)
      : undefined;
    if (made?.data.check_runs.some(({ external_id }) => external_id === externalId)) return;
    await client.once('POST /check-runs', body, v.unknown());
  });
}

/** GitHub may file a check run under an older run's suite, where it does not count. A status always counts. */
export async function createStatus(
  client: Client,
  { name, commit, conclusion, title, runUrl }: CheckRun,
): Promise<void> {
  const status = {
    sha: commit,
    // Under one name, GitHub would require both.
    context: `${name} / status`,
    state: conclusion === 'failure' ? 'failure' : 'success',
    // GitHub refuses characters of four bytes here.
    description: title
      .replace(/[\ud800-\udfff]/g, '')
      .trim()
      .slice(0, LONGEST_DESCRIPTION),
    target_url: runUrl,
  };
  await client.request('POST /statuses/{sha}', status, v.unknown());
}
