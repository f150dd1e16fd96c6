// Fresh answers that are word for word the first run's come from a cache or a fixed seed. The base tells which.

import { aligned } from '../../baseline/match/align.js';
import { talliesByCellCase } from '../../model/cells.js';
import { type Finding, finding } from '../../model/finding.js';
import { say } from '../../model/message.js';
import type { Checkout } from '../../model/recheck.js';
import type { CaseTally, Run } from '../../model/run.js';
import type { Ending, Ledger, RoundAttempts } from '../plan/rounds.js';

/** Fewer cases may repeat by chance. Their answers must differ, since one canned refusal can be given to many. */
const FEWEST_CASES = 3;

const CACHED: Ending = {
  status: 'failed',
  why: say`This commit's fresh answers are word for word those of its first run, while the base's vary. So a cache in the checkout seems to have answered, and they are no new evidence. Turn it off, or clear it, in \`recheck\`.`,
};

const SEEDED = say`On both commits the repeats were word for word copies of the first run, as with a fixed seed, a temperature of 0 or a shared cache. So a harmless rewording can move cases too. To tell that from a real break, let the answers vary.`;

/** Compares one checkout's long answers with those of its first run. */
class Answers {
  /** By `cellCaseId`. */
  private readonly copied = new Map<string, number>();
  private readonly varied = new Set<string>();

  constructor(private readonly first: Map<string, CaseTally>) {}

  add(fresh: RoundAttempts[Checkout]): void {
    for (const [place, attempts] of fresh) {
      const earlier = new Set(this.first.get(place)?.answers);
      if (earlier.size === 0) continue;
      for (const answer of attempts.flatMap(({ answers = [] }) => answers)) {
        if (!earlier.has(answer)) this.varied.add(place);
        else this.copied.set(place, answer);
      }
    }
  }

  get areAllCopies(): boolean {
    return this.varied.size === 0 && new Set(this.copied.values()).size >= FEWEST_CASES;
  }

  /** The share of cases that got a new answer. It is NaN where none could be compared. */
  get shareVaried(): number {
    return this.varied.size / new Set([...this.copied.keys(), ...this.varied]).size;
  }
}

export class CopyDetector {
  private readonly head: Answers;
  private readonly base: Answers;

  constructor({ head, base }: Record<Checkout, Run>) {
    this.head = new Answers(talliesByCellCase(head));
    this.base = new Answers(talliesByCellCase(aligned(head, base).run));
  }

  /** Takes a round's attempts, and closes the ledger if a cache gave this commit's. */
  check({ head, base }: RoundAttempts, ledger: Ledger): void {
    this.head.add(head);
    this.base.add(base);
    // Even at a temperature of 0 a few answers vary, so most of the base's must.
    if (this.head.areAllCopies && this.base.shareVaried > 0.5) ledger.close(CACHED);
  }

  get findings(): Finding[] {
    const isSeeded = this.head.areAllCopies && this.base.shareVaried <= 0.5;
    return isSeeded ? [finding('advice', 'repeats-are-copies', SEEDED, { section: 'recheck' })] : [];
  }
}
