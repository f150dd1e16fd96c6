import { jsonLines } from './files.js';
import { seeded } from './random.js';

/** Twenty runs of 40 cases × 3. `slide` is how far the pass rate falls from 98% over them; one case breaks, and one is a coin. */
export function series({ slide = 0.14, shift = 0, step = 0, name = (index) => `task ${index}` } = {}) {
  const random = seeded(7);
  const run = (at) =>
    Array.from({ length: 120 }, (_, attempt) => {
      const index = attempt % 40;
      const usual = 0.98 - (slide * at) / 19 - (at % 2) * shift - (at >= 8 ? step : 0);
      const rate = [Number(at < 12), 0.5][index] ?? usual;
      return {
        case: name(index),
        passed: random() < rate,
        message: index === 0 ? 'no refund was issued' : 'wrong answer',
        tags: { topic: ['refunds', 'billing', 'shipping', 'account'][index % 4] },
        scores: { tone: 0.8 + (random() - 0.5) / 10 },
        cost: 0.01 + at / 2000,
      };
    });
  return Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`runs/run-${at + 1}.jsonl`, jsonLines(run(at))]));
}
