import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    dir: 'test',
    include: ['**/*.test.ts'],
    setupFiles: ['test/support/seed.ts', 'test/support/shared-browser.ts'],
    isolate: false,
    // Each worker runs a Chromium of its own.
    maxWorkers: 2,
    testTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
