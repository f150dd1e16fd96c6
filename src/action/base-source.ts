import type { RunOnBase } from '../github/base-runs.js';
import { countsOfRun } from '../model/cells.js';
import { type Finding, finding } from '../model/finding.js';
import { explanationOf, InputError } from '../model/input-error.js';
import { listOf, say } from '../model/message.js';
import type { BaseRun, MissingBase } from '../model/run.js';
import { counted } from '../model/tally.js';
import type { Sources } from '../results/load/evidence.js';
import { MissingScore } from '../results/load/grade/threshold.js';
import type { Loaded, Loader } from '../results/load/loader.js';

/** How many base runs are downloaded in search of a usable one. */
const MOST_TRIED = 5;

export interface BaseSearch {
  branch: string;
  artifacts: string[];
  runs: AsyncIterator<RunOnBase>;
  /** Whether an artifact that is not listed may once have been there. */
  mayHaveVanished(): Promise<boolean>;
  load(loader: Loader, run: RunOnBase): Promise<Loaded>;
}

interface Tried {
  found: RunOnBase;
  loaded: Loaded | InputError;
}

function isUsable({ loaded }: Tried): boolean {
  // A score that the base lacks was added since, so an older run would lack it too.
  if (loaded instanceof InputError) return loaded instanceof MissingScore;
  return loaded.run.incomplete.length === 0 && counted(countsOfRun(loaded.run)) > 0;
}

function remarksOn({ ofDefaultBranch, mergeUnread }: RunOnBase, passedOver: Tried[], branch: string): Finding[] {
  const commits = listOf(passedOver.map(({ found }) => found.commit.slice(0, 7)));
  const outage = say`The base branch's run on ${commits} is unfinished or holds only errors, so another run is the base.`;
  const stacked = say`${branch} has no run of its own, so the base is the default branch's. What ${branch} changed counts here too.`;
  const unread = say`The merge commit could not be read, so the base may be older than what the evals ran on. Give the job \`contents: read\`.`;
  return [
    ...(mergeUnread ? [finding('note', 'merge-commit-unread', unread)] : []),
    ...(passedOver.length > 0 ? [finding('caution', 'base-passed-over', outage)] : []),
    ...(ofDefaultBranch ? [finding('caution', 'base-of-default-branch', stacked)] : []),
  ];
}

function baseFrom({ found, loaded }: Tried, remarks: Finding[]): BaseRun {
  const { commit, behind, createdAt = '' } = found;
  if (loaded instanceof MissingScore) throw loaded;
  if (loaded instanceof InputError) {
    throw new InputError(
      say`The base run, of commit ${commit.slice(0, 7)}, cannot be read; run the evals on the base branch again. ${loaded.explanation}`,
    );
  }
  const ageMs = Date.now() - Date.parse(createdAt);
  return {
    run: loaded.run,
    identities: loaded.identities,
    commit,
    behind,
    ageMs: Number.isNaN(ageMs) ? undefined : ageMs,
    remarks,
  };
}

async function noBase({ branch, artifacts, mayHaveVanished }: BaseSearch, expired: boolean): Promise<MissingBase> {
  if (!expired && (await mayHaveVanished())) {
    const missing = say`No recent run on ${branch} has the artifact ${listOf(artifacts)}, and it may have expired or been deleted. Run the evals on that branch again. \`allow-missing-base\` excuses only a base that never existed, and needs \`actions: read\` and \`contents: read\` to tell.`;
    return { missing, excusable: true, vanished: true };
  }
  const missing = expired
    ? say`The artifact ${listOf(artifacts)} of ${branch} has expired. Run the evals on that branch again, and on a schedule from then on.`
    : say`No recent run on ${branch} has the artifact ${listOf(artifacts)}. Upload it from a run on that branch.`;
  return { missing, excusable: true, expired };
}

/** The base run and the history, from the base branch's artifacts. */
export function baseSources(search: BaseSearch, historyRuns: number): Sources {
  const live: RunOnBase[] = [];
  let sawExpired = false;
  const nextRun = async (): Promise<RunOnBase | undefined> => {
    const { done, value } = await search.runs.next();
    if (done) return undefined;
    sawExpired ||= value.expired;
    return value.expired ? nextRun() : live[live.push(value) - 1];
  };
  // Once there is a run, a search that fails only costs the alternatives and the history.
  const nextIfAny = () => nextRun().catch(() => undefined);

  const attempt = async (loader: Loader, found: RunOnBase): Promise<Tried> => {
    const loaded = await search.load(loader, found).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    return { found, loaded };
  };

  return {
    async base(loader) {
      const found = await nextRun().catch(
        (error: unknown): MissingBase => ({ missing: explanationOf(error), excusable: false }),
      );
      if (!found || 'missing' in found) return found ?? noBase(search, sawExpired);
      const first = await attempt(loader, found);
      const tried = [first];
      while (!tried.some(isUsable) && tried.length < MOST_TRIED) {
        const next = await nextIfAny();
        if (!next) break;
        tried.push(await attempt(loader, next));
      }
      while (live.length < historyRuns && (await nextIfAny()));
      const chosen = tried.find(isUsable) ?? first;
      return baseFrom(chosen, remarksOn(chosen.found, tried.slice(0, tried.indexOf(chosen)), search.branch));
    },
    history: () =>
      live
        .slice(0, historyRuns)
        .sort((a, b) => a.id - b.id)
        .map((run) => async (loader) => {
          const loaded = await search.load(loader, run);
          return { ...loaded, run: { ...loaded.run, commit: loaded.run.commit ?? run.commit } };
        }),
  };
}
