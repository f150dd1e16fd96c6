import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternIndex } from '../../src/config/pattern-index.js';
import { matches } from '../../src/model/names.js';

const text = fc.string({ unit: fc.constantFrom('a', 'B', 'b', ' ', '*', 'é', 'e\u0301'), maxLength: 5 });

test('the index finds what trying every pattern finds, in the same order', () => {
  fc.assert(
    fc.property(fc.array(text, { maxLength: 40 }), text, (patterns, id) => {
      expect(patternIndex(patterns, (pattern) => pattern)(id)).toEqual(patterns.filter((one) => matches(one, id)));
    }),
    { numRuns: 500 },
  );
});
