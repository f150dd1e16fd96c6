import * as v from 'valibot';
import { groupBy } from '../model/collections.js';
import { firstLine, type Message, say } from '../model/message.js';
import { type Client, unlessNotFound } from './client.js';
import { commentsOn, trailIn } from './comment.js';

const COMMAND = /^\/liftgate[ \t]+accept[ \t]+([\da-f]{7,40})(?=\s|$)(.*)/is;
/** Each author costs a request. Owners, members and collaborators are checked first. */
const MOST_AUTHORS = 30;
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export interface Acceptance {
  by: string;
  reason: string;
  commit: string;
}

async function mayWrite(client: Client, username: string): Promise<boolean> {
  const reply = await client
    .request('GET /collaborators/{username}/permission', { username }, v.object({ permission: v.string() }))
    .catch(unlessNotFound);
  return ['admin', 'maintain', 'write'].includes(reply?.permission ?? '');
}

/** The acceptance of a commit that counts, or else why those that were posted do not. */
export async function findAcceptance(
  client: Client,
  pullRequest: number,
  commit: string,
): Promise<Acceptance | Message[]> {
  const comments = await commentsOn(client, pullRequest);
  const otherCommits = comments
    .flatMap(({ body }) => trailIn(body).map((entry) => entry.commit))
    .filter((sha) => sha !== commit);
  const requests = comments.flatMap(({ body, user, author_association, created_at, updated_at }) => {
    const [, typed, reason = ''] = COMMAND.exec(body) ?? [];
    const sha = typed?.toLowerCase();
    if (!user || !sha || !commit.startsWith(sha)) return [];
    const insider = INSIDERS.includes(author_association);
    return { by: user.login, sha, reason: firstLine(reason), wasEdited: created_at !== updated_at, insider };
  });

  const refusals: Message[] = [];
  requests.sort((a, b) => Number(b.insider) - Number(a.insider));
  for (const [by, posted] of [...groupBy(requests, ({ by }) => by)].slice(0, MOST_AUTHORS)) {
    // Anyone with write permission can edit a comment, and it keeps its author's name.
    const unedited = posted.filter(({ wasEdited }) => !wasEdited);
    // A short hash can be matched on purpose by a later commit.
    const valid = unedited.findLast(
      ({ sha, reason }) => reason && !otherCommits.some((other) => other.startsWith(sha)),
    );
    if (unedited.length === 0) refusals.push(say`the comment by ${by} was edited, and must be posted anew`);
    else if (!(await mayWrite(client, by))) refusals.push(say`${by} has no write permission`);
    else if (valid) return { by, reason: valid.reason, commit };
    else if (!unedited.some(({ reason }) => reason)) refusals.push(say`${by} gave no reason`);
    else refusals.push(say`${by} gave a hash that an earlier commit shares, and must give all of it`);
  }
  return refusals;
}
