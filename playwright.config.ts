import { defineConfig } from '@playwright/test';
import { findBrowser } from './src/browser/find-browser.js';

export default defineConfig({
  testDir: 'test/e2e',
  workers: 2,
  timeout: 180_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  expect: { timeout: 30_000 },
  use: { launchOptions: { executablePath: await findBrowser() } },
});
