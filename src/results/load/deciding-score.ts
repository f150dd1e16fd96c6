// With no `scorer`, a file's first score decides pass or fail. Runs are comparable only if the same one decides in each.

import { measureKey } from '../../model/names.js';
import type { Scoring } from '../../model/reading.js';

/** Scores are given by their `measureKey`. `used` are those that decided the run's earlier files. */
interface Preference {
  /** Whether a file is decided by its own first score. */
  keeps(first: string, unordered: boolean, used: Set<string>): boolean;
  /** If not, the scores to take in its place, the best first. */
  instead(used: Set<string>): string[];
}

/** A file whose scores are in an arbitrary order follows the earlier files. */
const WITHIN_RUN: Preference = {
  keeps: (first, unordered, used) => !unordered || used.has(first),
  instead: (used) => [...used],
};

/** Picks the deciding score for each file of a run, and remembers what it picked. */
export class DecidingScore {
  private readonly used = new Set<string>();
  private readonly files: { main: string; choices: Set<string> }[] = [];

  constructor(private readonly preference = WITHIN_RUN) {}

  /** Undefined while there is nothing to prefer, which saves a pass over a streamed file. */
  get picker(): ((scoring: Scoring) => string | undefined) | undefined {
    const others = this.preference.instead(this.used);
    if (others.length === 0) return undefined;
    return ({ main = '', choices = [], unordered = false }) =>
      this.preference.keeps(measureKey(main), unordered, this.used)
        ? main
        : others.flatMap((key) => choices.filter((name) => measureKey(name) === key))[0];
  }

  /** Call this for each file once it is graded. */
  record({ main, choices = [] }: Scoring): void {
    if (main === undefined) return;
    this.used.add(measureKey(main));
    this.files.push({ main: measureKey(main), choices: new Set(choices.map(measureKey)) });
  }

  /** The base keeps its first score if the head has it too, so that a pull request cannot pick an easier one. */
  forBase(): DecidingScore {
    return new DecidingScore({
      keeps: (first, unordered, used) =>
        this.files.some(({ choices }) => choices.has(first)) && !(unordered && used.size > 0),
      instead: (used) => (this.used.size > 0 ? [...used, ...this.used] : []),
    });
  }

  /**
   * `agreed` is for everything that is read after the base. The head is stale if one of its files has the base's
   * score and was decided by another. It must then be read again, since only its tallies were kept.
   */
  agreedWith(base: DecidingScore): { agreed: DecidingScore; isHeadStale: boolean } {
    const differing = this.files.filter(({ main }) => !base.used.has(main));
    const unmatched = differing.filter(({ choices }) => ![...base.used].some((key) => choices.has(key)));
    const scores = new Set([...base.used, ...unmatched.map(({ main }) => main)]);
    return {
      agreed: new DecidingScore({ keeps: (first) => scores.has(first), instead: () => [...scores] }),
      isHeadStale: unmatched.length < differing.length,
    };
  }
}
