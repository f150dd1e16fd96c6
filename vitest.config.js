import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  oxc: { include: /\.c?ts$/ },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/scratch.js',
    // No test is timed. The limits only end a hang, and leave room for a busy machine.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    teardownTimeout: 300_000,
    // Many tests wait on a child process, so one worker more than the cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    maxConcurrency: 3,
    isolate: false,
  },
});
