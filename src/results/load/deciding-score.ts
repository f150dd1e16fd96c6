import { measureKey } from '../../model/names.js';
import type { Scoring } from '../../model/reading.js';

/** With no `scorer`, a file's first score decides. This sees to it that the same one does in every run. */
export class DecidingScore {
  /** By their keys. */
  private preferred = new Set<string>();
  /** What this run's files were decided by, and could have been. */
  private readonly ofHead: { main: string; choices: Set<string> }[] = [];
  private reading: 'head' | 'base' | 'others' = 'head';
  private readonly ofBase = new Set<string>();

  /** Undefined while no file gives a reason to choose, which saves a pass over a long one. */
  get picker(): ((scoring: Scoring) => string | undefined) | undefined {
    return this.preferred.size > 0 ? (scoring) => this.pick(scoring) : undefined;
  }

  private pick({ main = '', choices = [], unordered }: Scoring): string | undefined {
    const key = measureKey(main);
    const stands =
      this.reading === 'base'
        ? this.ofHead.some((file) => file.choices.has(key)) && !(unordered && this.ofBase.size > 0)
        : this.preferred.has(key) || (this.reading === 'head' && !unordered);
    if (stands) return main;
    const wanted = [...this.ofBase, ...this.preferred];
    return wanted.flatMap((each) => choices.filter((name) => measureKey(name) === each))[0];
  }

  /** Told of each file once it is graded. */
  note({ main, choices = [] }: Scoring): void {
    if (main === undefined) return;
    const key = measureKey(main);
    if (this.reading === 'base') this.ofBase.add(key);
    if (this.reading !== 'head') return;
    this.preferred.add(key);
    this.ofHead.push({ main: key, choices: new Set(choices.map(measureKey)) });
  }

  startBase(): void {
    this.reading = 'base';
  }

  /** Returns whether this run must be read again, because the base's first score is one that it has, and did not go by. */
  endBase(): boolean {
    this.reading = 'others';
    const ofBase = [...this.ofBase];
    this.preferred = new Set(ofBase.length > 0 ? ofBase : this.preferred);
    const stray = this.ofHead.filter(({ main }) => !this.preferred.has(main));
    const unmatched = stray.filter(({ choices }) => !ofBase.some((key) => choices.has(key)));
    for (const { main } of unmatched) this.preferred.add(main);
    return unmatched.length < stray.length;
  }
}
