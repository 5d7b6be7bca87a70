import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    dir: 'test',
    include: ['**/*.test.ts'],
    setupFiles: ['test/support/seed.ts', 'test/support/shared-browser.ts', 'test/support/headless-shell.ts'],
    // The machine's own proxy and authorities must not decide what a test sees.
    env: Object.fromEntries(
      ['HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY', 'http_proxy', 'https_proxy', 'no_proxy', 'NODE_EXTRA_CA_CERTS'].map(
        (name) => [name, ''],
      ),
    ),
    isolate: false,
    // Each worker runs a Chromium of its own. A third keeps two cores busy while another waits.
    maxWorkers: 3,
    testTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
