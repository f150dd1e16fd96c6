import { createHash } from 'node:crypto';
import { HttpClient } from '@actions/http-client';
import * as v from 'valibot';
import type { Artifact } from '../model/hosting.js';
import { MAX_FILE_BYTES, refuseLargeFile } from '../model/limits.js';
import { InputError, say } from '../model/message.js';
import { type Client, describeFailure, GitHubError, REQUEST_TIMEOUT_MS } from './client.js';

const DOWNLOAD_TIMEOUT_MS = 120_000;

const Listed = v.object({
  id: v.number(),
  name: v.string(),
  size_in_bytes: v.number(),
  expired: v.boolean(),
  digest: v.nullish(v.string()),
  created_at: v.nullish(v.string()),
  workflow_run: v.nullish(
    v.object({
      id: v.number(),
      repository_id: v.optional(v.number()),
      head_repository_id: v.optional(v.number()),
      head_branch: v.nullish(v.string()),
      head_sha: v.optional(v.string()),
    }),
  ),
});
export type ListedArtifact = v.InferOutput<typeof Listed>;

export const ArtifactPage = v.pipe(
  v.object({ artifacts: v.array(Listed) }),
  v.transform(({ artifacts }) => artifacts),
);

export function unreadableArtifacts(error: unknown): InputError {
  return new InputError(say`The artifacts could not be read. ${describeFailure(error, 'actions: read')}`);
}

export function expiredArtifact(name: string): InputError {
  return new InputError(
    say`The artifact ${name} has expired. Run the job that uploads it again, or raise its \`retention-days\`.`,
  );
}

/** A run's artifacts. A re-run can leave a name there twice, and then the newer one counts. */
export async function artifactsOfRun(client: Client, runId: number): Promise<ListedArtifact[]> {
  const listed = await client
    .list('GET /actions/runs/{run_id}/artifacts', { run_id: runId }, ArtifactPage)
    .catch((error) => {
      throw unreadableArtifacts(error);
    });
  return [...new Map(listed.sort((a, b) => a.id - b.id).map((artifact) => [artifact.name, artifact])).values()];
}

/** Reads one byte past the limit at most, which is enough to refuse it. */
async function fromStorage(url: string): Promise<Buffer> {
  const http = new HttpClient('liftgate', [], { socketTimeout: REQUEST_TIMEOUT_MS });
  const { message } = await http.get(url);
  const deadline = setTimeout(() => message.destroy(new Error('the download took too long')), DOWNLOAD_TIMEOUT_MS);
  try {
    if (message.statusCode !== 200) throw new GitHubError(`artifact storage answered ${message.statusCode}`);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of message) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_FILE_BYTES) break;
    }
    return Buffer.concat(chunks);
  } finally {
    clearTimeout(deadline);
    message.destroy();
  }
}

async function download(client: Client, { id, name, digest }: ListedArtifact): Promise<Buffer> {
  const bytes = await client
    .retrying(async () => {
      // The redirect is followed by hand: storage must never see the token.
      const route = 'GET /actions/artifacts/{artifact_id}/{archive_format}';
      const { headers } = await client.once(route, { artifact_id: id, archive_format: 'zip' }, v.unknown(), {
        redirect: 'manual',
      });
      return fromStorage(headers.location ?? '');
    })
    .catch((error) => {
      throw GitHubError.from(error).status === 410 ? expiredArtifact(name) : unreadableArtifacts(error);
    });
  refuseLargeFile(name, bytes.length);
  if (digest?.startsWith('sha256:') && digest !== `sha256:${createHash('sha256').update(bytes).digest('hex')}`) {
    throw new InputError(
      say`The artifact ${name} does not match its digest, so it was damaged on the way. Run the job again.`,
    );
  }
  return bytes;
}

export function downloadable(client: Client, artifact: ListedArtifact): Artifact {
  return {
    id: artifact.id,
    name: artifact.name,
    size: artifact.size_in_bytes,
    download: () => download(client, artifact),
  };
}
