import { existsSync } from 'node:fs';
import { defineConfig } from '@playwright/test';
import { findBrowser } from './src/browser/find-browser.js';

// This is only the browser that looks at the dashboard. The crawls under test find their own.
const SHELL = '/usr/lib/chromium/chromium-headless-shell';

export default defineConfig({
  testDir: 'test/e2e',
  workers: 2,
  timeout: 180_000,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  expect: { timeout: 30_000 },
  use: { actionTimeout: 30_000, launchOptions: { executablePath: existsSync(SHELL) ? SHELL : await findBrowser() } },
});
