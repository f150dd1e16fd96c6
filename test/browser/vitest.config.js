import { defineConfig } from 'vitest/config';

// Apart from the other tests, because it needs Chromium: see .ci/run.
export default defineConfig({
  test: {
    include: ['test/browser/*.browser.ts'],
    globalSetup: 'test/support/scratch.js',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
