import { hash } from 'node:crypto';
import { entryOf } from '../../../model/collections.js';
import type { Grading, GradingFact, KeptFact } from '../../../model/grading.js';
import { shorten } from '../../../model/message.js';

/** Enough to show where two rubrics part. */
const LONGEST_VALUE = 1000;

const digestOf = (text: string) => hash('sha256', text, 'base64url').slice(0, 16);

/** Keeps each distinct fact of a file, and each distinct set of them, once. */
export class GradingTable {
  private readonly facts = new Map<string, KeptFact>();
  private readonly gradings = new Map<string, Grading>();

  of(facts: GradingFact[]): Grading {
    const digests = facts.map(({ value }) => digestOf(value));
    const keys = facts.map(({ aspect, measure }, index) => `${aspect} ${digests[index]} ${measure}`);
    return entryOf(this.gradings, digestOf(keys.join()), () =>
      facts.map((fact, index) =>
        entryOf(this.facts, keys[index] ?? '', () => ({
          ...fact,
          digest: digests[index] ?? '',
          // A copy, because a slice of a string keeps all of that string alive.
          value: Buffer.from(shorten(fact.value, LONGEST_VALUE)).toString(),
        })),
      ),
    );
  }
}
