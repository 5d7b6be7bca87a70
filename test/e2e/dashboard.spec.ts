import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, expect } from '@playwright/test';

const HOSTILE = '<img src=x onerror=alert(1)>';
const escaped = (text) => text.replaceAll('<', '&lt;');

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  shop: async ({}, use) => {
    const shop = { price: '$19', clerk: 'Ann' };
    const bodies = {
      '/': () => `<title>Kettle</title><main><h1>Kettle</h1><p>It boils a litre in two minutes, and costs ${shop.price} with delivery.</p>
        <h2>Service</h2><p>On duty today: ${shop.clerk}</p><div class="quote" style="height:200px"><p>A watched pot never boils, says the proverb.</p></div></main>`,
      '/odd': () =>
        `<title>${escaped(HOSTILE)}</title><main><h1>Odd</h1><p>${escaped(HOSTILE)} <a href="javascript:alert(1)">Press</a></p><img alt="Far" src="/far.png"></main>`,
    };
    const server = createServer(({ url }, response) => {
      const menu = '<nav><a href="/">Kettle</a> <a href="/odd">Odd</a> <a href="/closed">Closed</a></nav>';
      response
        .writeHead(bodies[url] ? 200 : url === '/closed' ? 403 : 404, { 'content-type': 'text/html' })
        .end(bodies[url] && `<!doctype html>${menu}${bodies[url]()}`);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(Object.assign(shop, { url: `http://127.0.0.1:${server.address().port}` }));
    server.close().closeAllConnections();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  serve: async ({}, use, { outputDir }) => {
    let child = null;
    await use(async (...words) => {
      child = spawn(process.execPath, ['dist/cli/main.js', 'serve', '--port', '0', '--storage', outputDir, ...words]);
      const [line] = await once(child.stderr, 'data');
      return { url: /http:\S+/.exec(line)[0], stop: () => child.kill('SIGINT') };
    });
    if (child.kill('SIGINT')) await once(child, 'exit');
  },
});

test('from an empty storage to a change, a rule and its undoing', async ({ page, shop, serve }) => {
  const { url, stop } = await serve();
  const strays = [];
  page.on('request', (request) => request.url().startsWith(url) || strays.push(request.url()));
  page.on('pageerror', (error) => strays.push(error.message));
  page.on('dialog', (dialog) => strays.push(dialog.message()));
  const button = (name) => page.getByRole('button', { name, exact: true });
  const link = (name) => page.getByRole('link', { name }).first();
  const go = (name) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();

  await test.step('a site is added by the keyboard', async () => {
    await page.goto(url);
    await page.getByRole('textbox', { name: 'Address' }).fill('ftp://files');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('alert')).toContainText('ftp://files');
    await page.getByRole('textbox', { name: 'Address' }).fill(shop.url);
    await page.keyboard.press('Enter');
    await expect(link('Stored pages')).toContainText('2');
    await expect(page.getByRole('region', { name: 'Failures by cause' })).toContainText('403');
    await button('Pause').click();
    await expect(page.getByTestId('run')).toHaveText('Paused');
    await button('Resume').click();
    await expect(page.getByTestId('run')).toHaveText('Watching');
  });

  await test.step("pages are searched and sorted, and a page's text stays text", async () => {
    await go('Pages');
    await button('Page').click();
    await expect(page.locator('tbody bdi')).toHaveText([HOSTILE, 'Kettle', /closed/]);
    await page.keyboard.press('/');
    await page.keyboard.type('onerror');
    await expect(page.locator('tbody tr')).toHaveCount(1);
    await link(HOSTILE).click();
    await expect(page.locator('article')).toContainText(HOSTILE);
    await expect(page.locator('main img, main [href^=javascript]')).toHaveCount(0);
    await go('Graph');
    await expect(page.locator('.graph circle')).toHaveCount(2);
    await go('Queue');
    await expect(page.getByRole('region', { name: 'Revisits' })).toContainText('Kettle');
  });

  await test.step('any two versions are compared', async () => {
    await link('Kettle').click();
    await expect(page.getByRole('region', { name: 'Next visit' })).toContainText('after the last visit');
    for (const [version, edit] of [
      [2, { price: '$91' }],
      [3, { clerk: 'Bob' }],
    ]) {
      Object.assign(shop, edit);
      await button('Visit now').click();
      await expect(link(`Version ${version}`)).toBeVisible();
    }
    await link('Version 3').click();
    await expect(page.locator('ins')).toHaveText(['Bob']);
    await page.getByRole('combobox', { name: 'From' }).selectOption('1');
    await expect(page.locator('ins')).toHaveText([/91/, 'Bob']);
  });

  await test.step('a change becomes a rule, which holds until it is undone', async () => {
    await button('Ignore changes like this').last().click();
    await expect(page.getByRole('textbox')).toHaveValue(/On duty today: /);
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('would have hidden 1 of 2 changes');
    await button('Save rule').click();
    await button('Undo').click();
    await expect(page.getByText('Undone.')).toBeVisible();
    expect(await (await page.request.get(`${url}api/rules`)).json()).toEqual({ rules: [] });
    await button('Ignore changes like this').last().click();
    await button('Save rule').click();
    await expect(button('Undo')).toBeVisible();
    shop.clerk = 'Cy';
    await button('Visit now').click();
    await expect(page.locator('.timeline .badge').first()).toHaveText('same');
  });

  await test.step('a click on the screenshot ignores a region', async () => {
    await link('Regions').click();
    await page.getByTitle('div.quote').click();
    await expect(page.getByRole('region', { name: 'Preview' }).locator('del')).toHaveText([/A watched pot/]);
    await button('Save rule').click();
    await expect(page.getByRole('list', { name: 'Regions' })).toContainText('ignore rule');
    await go('Rules');
    await expect(page.locator('code')).toHaveText([/duty/, 'div.quote']);
  });

  await test.step('no screen overflows a narrow one, and both themes show', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const screen of ['', 'changes', 'pages', 'queue', 'graph', 'rules', `page?url=${shop.url}/&tab=changes`]) {
      await page.goto(`${url}#/${screen}`);
      await expect(page.locator('main .card').first()).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBe(360);
    }
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(244, 246, 248)');
    await button('Use the dark theme').click();
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(14, 20, 25)');
  });

  stop();
  await expect(page.getByRole('alert')).toContainText('The server does not answer');
  expect(strays).toEqual([]);
});

test('a dashboard with a token asks for it', async ({ page, serve }) => {
  await page.goto((await serve('--token', 'a-token-of-some-length')).url);
  await page.getByLabel('Token').fill('another');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('That is not the token.');
  await page.getByLabel('Token').fill('a-token-of-some-length');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Watch your first site');
});
