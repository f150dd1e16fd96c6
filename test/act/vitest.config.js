import { defineConfig } from 'vitest/config';

// Apart from the other tests, because act must run without a network: see .ci/run.
export default defineConfig({
  test: { include: ['test/act/*.act.ts'], globalSetup: 'test/support/scratch.js', testTimeout: 300_000 },
});
