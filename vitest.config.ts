import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    dir: 'test',
    include: ['**/*.test.ts'],
    setupFiles: ['test/support/seed.ts', 'test/support/shared-browser.ts', 'test/support/headless-shell.ts'],
    isolate: false,
    // Each worker runs a Chromium of its own. A third keeps two cores busy while another waits.
    maxWorkers: 3,
    testTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
