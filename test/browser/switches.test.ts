import { chromium } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/find-browser.js';
import { ALWAYS } from '../../src/browser/switches.js';

const featuresOffIn = (words) =>
  words
    .findLast((word) => word.startsWith('--disable-features='))
    .split('=')[1]
    .split(',');

test('every feature that Playwright turns off stays off', async () => {
  const server = await chromium.launchServer({ executablePath: await findBrowser(), host: '127.0.0.1' });
  onTestFinished(() => server.close());
  expect(featuresOffIn(ALWAYS)).toEqual(expect.arrayContaining(featuresOffIn(server.process().spawnargs)));
});
