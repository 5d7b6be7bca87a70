import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These run whole commands, so they are slow for their size, by which Vitest orders a first run. */
const SLOW = /test.(manual|examples|cli)\b/;

/** A slow file that starts last leaves the other workers idle. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (SLOW.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}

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
    sequence: { sequencer: SlowFirst },
    // Each worker runs a Chromium of its own. A third keeps two cores busy while another waits.
    maxWorkers: 3,
    testTimeout: 90_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
