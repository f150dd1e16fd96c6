import { defineConfig } from 'vitest/config';

// Apart from the other tests, because it needs gitlab-ci-local and runs without a network: see .ci/run.
export default defineConfig({
  test: { include: ['test/gitlab/*.gitlab.ts'], globalSetup: 'test/support/scratch.js', testTimeout: 300_000 },
});
