import { expect, onTestFinished, test, vi } from 'vitest';
import { httpFailure } from '../../src/model/failure.js';

test.each([
  ['90', 90_000],
  ['Fri, 06 Nov 2026 08:01:30 GMT', 90_000],
  ['Friday, 06-Nov-26 08:01:30 GMT', 90_000],
  ['Fri Nov  6 08:01:30 2026', 90_000],
  ['Fri Nov  6 07:00:00 2026', undefined],
  ['soon', undefined],
])('"Retry-After: %s" is a wait of %s ms in any time zone', (header, wait) => {
  vi.stubEnv('TZ', 'Asia/Tokyo');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(httpFailure(503, header, Date.UTC(2026, 10, 6, 8)).retryAfter).toBe(wait);
});
