import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, expect } from '@playwright/test';
import { reverseProxy } from '../support/reverse-proxy.js';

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
      if (url === '/robots.txt') return void response.end('User-agent: *\nDisallow: /private');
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
    await expect(page.getByRole('region', { name: 'Preview' })).toContainText('It boils a litre');
    await page.getByRole('textbox', { name: 'Name' }).fill('shop');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('list', { name: 'Watches' })).toContainText('2 pages');
    await go('Overview');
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
    await expect(page.getByRole('list', { name: 'Key' })).toBeVisible();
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
    await expect(page.locator('.toast')).toContainText('The rule is saved.');
    await button('Undo').click();
    await expect(page.getByText('Undone.')).toBeVisible();
    expect(await (await page.request.get(`${url}api/rules/all`)).json()).toEqual({ watches: [] });
    await button('Ignore changes like this').last().click();
    await button('Save rule').click();
    await expect(button('Undo')).toBeVisible();
    shop.clerk = 'Cy';
    await button('Visit now').click();
    await expect(page.locator('.timeline .badge').first()).toHaveText('same');
  });

  await test.step('a click on the screenshot ignores a region, and another restores it', async () => {
    await link('Regions').click();
    await page.getByTitle('div.quote').click();
    await expect(page.getByRole('region', { name: 'Preview' }).locator('del')).toHaveText([/A watched pot/]);
    await button('Save rule').click();
    await expect(page.getByRole('list', { name: 'Regions' })).toContainText('ignore rule');
    await page.getByTitle('div.quote').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Restore div.quote' }).click();
    await expect(page.getByRole('list', { name: 'Regions' })).not.toContainText('ignore rule');
    await button('Undo').click();
    await expect(page.getByText('Undone.')).toBeVisible();
    await go('Rules');
    await expect(page.getByRole('region', { name: 'shop' }).locator('code')).toHaveText([/duty/, 'div.quote']);
  });

  await test.step('a watch is checked, its changes are read, and it is edited and paused', async () => {
    shop.price = '$7';
    await go('Watches');
    await button('Check now: shop').click();
    await link('3 unread').click();
    await expect(page.getByRole('combobox', { name: 'Watch' })).toHaveValue('shop');
    await button('Mark as read: Kettle').first().click();
    await expect(page.locator('li.unread')).toHaveCount(2);
    await button('Mark all as read').click();
    await expect(page.locator('li.read')).toHaveCount(3);
    await go('Watches');
    await button('Edit: shop').click();
    await page.getByRole('combobox', { name: 'Pace' }).selectOption('Hourly');
    await page.getByText('Conditions', { exact: true }).click();
    const conditions = page.getByRole('textbox', { name: 'Send a change only when' });
    const preview = page.getByRole('region', { name: 'Preview of the conditions' });
    await conditions.fill('cheaper');
    await expect(preview).toContainText('must be a known condition');
    await conditions.fill('added:$7');
    await expect(preview).toContainText('Of the latest 3 changes, 1 would have been sent.');
    await button('Save').click();
    await button('Pause: shop').click();
    await expect(page.locator('.watch')).toContainText(/paused.*Site, hourly/);
  });

  await test.step('no screen overflows a narrow one, and both themes show', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    for (const screen of [
      '',
      'overview',
      'changes',
      'pages',
      'queue',
      'graph',
      'rules',
      `page?url=${shop.url}/&tab=changes`,
    ]) {
      await page.goto(`${url}#/${screen}`);
      await expect(page.locator('main .card').first()).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBe(360);
    }
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(244, 246, 248)');
    await button('Use the dark theme').click();
    await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(14, 20, 25)');
  });

  await test.step('a watch is removed with its history', async () => {
    await go('Watches');
    await button('Remove: shop').click();
    await page.getByRole('checkbox', { name: 'Also delete its 2 pages and 5 versions' }).check();
    await button('Remove and delete').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Watch your first site');
  });

  stop();
  await expect(page.getByRole('alert')).toContainText('The server does not answer');
  expect(strays).toEqual([]);
});

test('behind a proxy and a prefix, a dashboard asks for its token, previews, and signs out', async ({
  page,
  shop,
  serve,
}) => {
  const { url } = await serve('--token', 'a-token-of-some-length');
  const proxy = await reverseProxy(url, { prefix: '/tools/freshet/', keepsHost: false });
  const enter = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.keyboard.press('Enter');
  };
  await page.goto(proxy.url);
  await enter('Token', 'another');
  await expect(page.getByRole('alert')).toHaveText('That is not the token.');

  // However slow the server is, a right token is not called wrong meanwhile.
  await page.route('**/api/watches/names', async (route) => {
    await expect(page.getByRole('button', { name: 'Open' })).toBeDisabled();
    await expect(page.getByRole('alert')).toHaveCount(0);
    await route.continue();
  });
  await enter('Token', 'a-token-of-some-length');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Watch your first site');

  await enter('Address', `${shop.url}/private`);
  await expect(page.getByRole('alert')).toContainText('robots.txt forbids it');
  await expect(page.getByRole('button', { name: 'Watch', exact: true })).toBeDisabled();
  await page.getByRole('button', { name: 'Sign out' }).click();
  await expect(page.getByLabel('Token')).toBeVisible();
  expect(proxy.strays).toEqual([]);
  proxy.close();
});

test('a thousand watches are paged and searched, and Back returns to the same row', async ({ page, shop, serve }) => {
  const { url } = await serve();
  const seeds = Array.from({ length: 1000 }, (_, index) => `${shop.url}/item/${index}`);
  await page.request.post(`${url}api/watches?start=false`, { data: { seeds, each: true } });
  await page.goto(url);
  await page.getByRole('button', { name: 'Next' }).click();
  await expect(page.getByText('51–100 of 1,000')).toBeVisible();
  const row = page.getByRole('link', { name: 'item/90' });
  await row.click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Pages');
  await page.goBack();
  await expect(row).toBeInViewport();
  await page.getByRole('searchbox').fill('item/999');
  await expect(page.locator('.watch')).toHaveCount(1);
});

test("a toast that comes as the last one's time runs out stays, with its Undo", async ({ page, shop, serve }) => {
  const { url } = await serve();
  const rules = [{ match: '*', ignore: '.quote' }];
  await page.request.post(`${url}api/watches?start=false`, { data: { seeds: [shop.url], rules } });
  await page.clock.install({ time: 0 });
  await page.goto(`${url}#/rules`);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const toast = page.locator('.toast');
  await button('Remove the rule for *').click();
  await expect(button('Remove the rule for *')).toHaveCount(0);

  await page.clock.pauseAt(3_600_000);
  await button('Undo').click();
  await expect(toast).toContainText('Undone.');
  await page.clock.runFor(1000);
  await button('Remove the rule for *').click();
  await expect(toast).toContainText('The rule is removed.');
  // The jump fires the timer of "Undone." before the page has drawn another frame.
  await page.clock.fastForward(10_000);
  await expect(button('Undo')).toBeVisible();

  await button('Undo').click();
  await expect(toast).toContainText('Undone.');
  await page.clock.runFor(10_000);
  await expect(toast).toHaveCount(0);
});
