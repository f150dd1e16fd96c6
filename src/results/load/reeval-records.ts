// The default for `results`. A job may call reeval several times, and each call leaves a record of its own.

import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { cellsOf, withoutCases } from '../../model/cells.js';
import { entryOf } from '../../model/collections.js';
import { ReadQuota } from '../../model/limits.js';
import type { CaseTally, Cell, Run } from '../../model/run.js';
import { counted, ran } from '../../model/tally.js';
import { openResults } from '../read-results.js';
import { lenient, optional } from '../syntax/validate.js';
import type { FoundFile } from './find/found-file.js';
import type { Loaded, Loader } from './loader.js';

const Filters = optional.list(v.unknown());

/** The reader reports what is wrong with a record, so here a malformed field is only unknown. */
const Header = v.object({
  startedAt: lenient(optional.text),
  git: lenient(optional.object({ sha: optional.text, diffHash: optional.text })),
  runner: lenient(v.nullish(v.looseObject({ runUrl: optional.text }))),
  errors: v.fallback(optional.list(v.unknown()), []),
  invocation: lenient(optional.object({ filters: Filters, tags: Filters, traits: Filters, cells: Filters })),
});
type Header = v.InferOutput<typeof Header>;

async function headerOf(file: FoundFile): Promise<Header> {
  new ReadQuota().claim(file.name, file.size);
  const source = await openResults(file.name, await file.read(), { arms: [], root: '', named: true });
  const parsed = v.safeParse(Header, source.syntax === 'json' ? source.value : undefined);
  return parsed.success ? parsed.output : { errors: [] };
}

/** The code that ran, and where. Undefined with neither a commit nor a CI run, since any edit may then lie between two records. */
function originOf({ git, runner }: Header) {
  return git?.sha || runner?.runUrl ? [git?.sha, git?.diffHash ?? undefined, runner ?? undefined] : undefined;
}

function ranWholeSuite({ invocation }: Header): boolean {
  return invocation ? Object.values(invocation).flat().length === 0 : false;
}

/** The records that have the first one's origin, newest first. */
async function ofSameOrigin(files: FoundFile[]): Promise<Map<FoundFile, Header>> {
  const headers: [FoundFile, Header][] = [];
  for (const file of files) headers.push([file, await headerOf(file)]);
  const origin = headers[0] && originOf(headers[0][1]);
  const same = headers.filter(([, header], at) => at === 0 || (origin && isDeepStrictEqual(originOf(header), origin)));
  // A run id has whole seconds only.
  return new Map(same.sort(([, a], [, b]) => (b.startedAt ?? '').localeCompare(a.startedAt ?? '')));
}

const passShare = (tally: CaseTally) => tally.pass / counted(tally);

/** A newer record's cell, and its attempts at one case. */
interface Held {
  cell: Cell;
  tally: CaseTally;
}

function hidesFail(older: Held, newer: Held): boolean {
  const { role, recorded } = older.cell;
  if (role === 'control' && recorded?.gate === 'none') return false;
  if (recorded?.outcome === 'fail' && newer.cell.recorded?.outcome === 'pass') return true;
  return older.tally.fail > 0 && (newer.tally.fail === 0 || passShare(newer.tally) > passShare(older.tally));
}

/** Is given records newest first, and takes from each what a newer one ran again. It goes by case, since a filter can pick one. */
class NewerWins {
  readonly replacedFails = new Set<string>();
  private readonly newest = new Map<string, Held>();
  private readonly cellIds = new Set<string>();
  private hasWholeSuite = false;

  /** Undefined if newer records stand for all of it, and so for its being unfinished too. */
  whatIsLeft(run: Run, header: Header): Run | undefined {
    // What failed outside any attempt has no cell, so only a run of the whole suite replaces it.
    const isReplaceable = this.hasWholeSuite || (cellsOf(run).length > 0 && header.errors.length === 0);
    this.hasWholeSuite ||= ranWholeSuite(header);
    for (const [id, { title, cells }] of run.evals) {
      for (const [identity, cell] of cells) {
        const cellId = `${id}\0${identity}`;
        const rest = withoutCases(cell, this.replacedCases(cell, cellId, title));
        if (rest.cases.size === 0 && this.cellIds.has(cellId)) cells.delete(identity);
        else cells.set(identity, rest);
        this.cellIds.add(cellId);
      }
      if (cells.size === 0) run.evals.delete(id);
    }
    return run.evals.size === 0 && isReplaceable ? undefined : run;
  }

  private replacedCases(cell: Cell, cellId: string, title: string): Set<string> {
    const replaced = new Set<string>();
    for (const [key, tally] of cell.cases) {
      const own = { cell, tally };
      const newer = entryOf(this.newest, `${cellId}\0${key}`, () => own);
      if (newer === own) continue;
      // A skip replaces nothing.
      if (ran(newer.tally) === 0 && ran(tally) > 0) {
        this.newest.set(`${cellId}\0${key}`, own);
        continue;
      }
      replaced.add(key);
      if (hidesFail(own, newer)) this.replacedFails.add(title);
      // A variant that ran again without its control has no lift, and so has lost its `minLift`.
      if (newer.cell.recorded) newer.cell.recorded.minLift ??= cell.recorded?.minLift;
    }
    return replaced;
  }
}

/** Reads as one run the first of these records, and the others that ran the same code in the same place. */
export async function loadRecords(loader: Loader, newestFirst: FoundFile[]): Promise<Loaded> {
  const headers = await ofSameOrigin(newestFirst);
  const newerWins = new NewerWins();
  const narrow = (run: Run, file: FoundFile) => newerWins.whatIsLeft(run, headers.get(file) ?? { errors: [] });
  const loaded = await loader.fromFiles([...headers.keys()], narrow);
  return { ...loaded, run: { ...loaded.run, replacedFails: [...newerWins.replacedFails] } };
}
