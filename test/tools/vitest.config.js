import { defineConfig } from 'vitest/config';

// Apart from the other tests, because the eval tools must be installed, and run without a network: see .ci/run.
export default defineConfig({
  test: { include: ['test/tools/*.tools.ts'], globalSetup: 'test/support/scratch.js', testTimeout: 600_000 },
});
