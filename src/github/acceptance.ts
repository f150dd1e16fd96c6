import * as v from 'valibot';
import { groupBy } from '../model/collections.js';
import { firstLine, type Message, say } from '../model/message.js';
import type { Client } from './client.js';
import { GitHubError } from './errors.js';
import { trailIn } from './marker.js';

const COMMAND = /^\/liftgate[ \t]+accept[ \t]+([\da-f]{7,40})(?=\s|$)(.*)/is;
/** Each author costs a request. Those whom GitHub already ties to the repository go first. */
const MOST_AUTHORS = 30;
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

const Comment = v.object({
  body: v.nullish(v.string(), ''),
  user: v.nullish(v.object({ login: v.string() })),
  author_association: v.nullish(v.string(), ''),
  created_at: v.nullish(v.string()),
  updated_at: v.nullish(v.string()),
});

export interface Acceptance {
  by: string;
  reason: string;
  commit: string;
}

async function mayWrite(client: Client, username: string): Promise<boolean> {
  try {
    const { permission } = await client.request(
      'GET /collaborators/{username}/permission',
      { username },
      v.object({ permission: v.string() }),
    );
    return ['admin', 'maintain', 'write'].includes(permission);
  } catch (error) {
    if (GitHubError.from(error).status === 404) return false;
    throw error;
  }
}

/** The acceptance of a commit that counts, or else why those that were posted do not. */
export async function findAcceptance(
  client: Client,
  pullRequest: number,
  commit: string,
): Promise<Acceptance | Message[]> {
  const comments = await client.list(
    'GET /issues/{issue_number}/comments',
    { issue_number: pullRequest },
    v.array(Comment),
  );
  const otherCommits = comments
    .flatMap(({ body }) => trailIn(body).map((entry) => entry.commit))
    .filter((sha) => sha !== commit);
  const requests = comments.flatMap(({ body, user, author_association, created_at, updated_at }) => {
    const [, sha = '', reason = ''] = COMMAND.exec(body) ?? [];
    const namesHead = sha !== '' && commit.startsWith(sha.toLowerCase());
    return user && namesHead
      ? [
          {
            by: user.login,
            sha: sha.toLowerCase(),
            reason: firstLine(reason),
            wasEdited: created_at !== updated_at,
            insider: INSIDERS.includes(author_association),
          },
        ]
      : [];
  });

  const refusals: Message[] = [];
  const byAuthor = groupBy(
    requests.sort((a, b) => Number(b.insider) - Number(a.insider)),
    ({ by }) => by,
  );
  for (const [by, posted] of [...byAuthor].slice(0, MOST_AUTHORS)) {
    // Anyone with write permission can edit a comment, and it keeps its author's name.
    const own = posted.filter(({ wasEdited }) => !wasEdited);
    // A short hash can be matched on purpose by a later commit.
    const sound = own.findLast(({ sha, reason }) => reason && !otherCommits.some((other) => other.startsWith(sha)));
    if (own.length === 0) refusals.push(say`the comment by ${by} was edited, and must be posted anew`);
    else if (!(await mayWrite(client, by))) refusals.push(say`${by} has no write permission`);
    else if (sound) return { by, reason: sound.reason, commit };
    else
      refusals.push(
        own.some(({ reason }) => reason)
          ? say`${by} gave a hash that an earlier commit shares, and must give all of it`
          : say`${by} gave no reason`,
      );
  }
  return refusals;
}
