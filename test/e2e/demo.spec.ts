import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { startDemoSite } from '../../dist/demo/site.js';
import { parseDuration } from '../../dist/model/duration.js';

test('the demo site is a single-page app whose ad and menu move while its content stays', async ({ page }) => {
  const site = await startDemoSite();
  let documents = 0;
  page.on('request', (request) => {
    if (request.isNavigationRequest()) documents++;
  });
  try {
    await page.goto(site.url);
    await page.getByRole('navigation').getByRole('link', { name: 'Hire', exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Boat hire');
    expect(documents).toBe(1);

    const [ad, featured, table] = await Promise.all(
      ['.slot', '#featured', 'table'].map((selector) => page.locator(selector).textContent()),
    );
    await page.reload();
    await expect(page.locator('table')).toHaveText(table);
    await expect(page.locator('.slot')).not.toHaveText(ad);
    await expect(page.locator('#featured')).not.toHaveText(featured);
  } finally {
    await site.close();
  }
});

test('npm start runs the demo, which reports every edit and none of the noise', async () => {
  const folder = test.info().outputPath();
  const { stdout, stderr } = await promisify(execFile)('npm', [
    'start',
    '--silent',
    '--',
    'demo',
    '--json',
    '--storage',
    folder,
  ]);
  const lines = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const afterCrawl = lines.slice(lines.findIndex(({ type }) => type === 'summary'));
  expect(afterCrawl[0]).toMatchObject({ new: 40, error: 0 });
  const news = afterCrawl.filter(({ type, outcome }) => type === 'visit' && outcome !== 'same');
  expect(news.map(({ outcome, url }) => `${outcome} ${new URL(url).pathname}`).sort()).toEqual([
    'changed /gear/reed-carbon-paddle',
    'changed /levels',
    'changed /levels',
    'changed /returns',
    'changed /routes',
    'new /routes/fen-cut',
    'removed /routes/cold-beck',
  ]);
  const periodOf = (changes) => parseDuration(stderr.match(`changed ${changes} +expected to change every (\\S+)`)[1]);
  expect(periodOf('twice')).toBeLessThan(periodOf('never'));
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/^freshet-demo-/)]);
});
