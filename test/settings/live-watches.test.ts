import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LiveWatches } from '../../src/settings/live-watches.js';
import { addRule } from '../../src/settings/rules.js';
import { SettingsFile } from '../../src/store/settings-file.js';
import { Store } from '../../src/store/store.js';
import { tempFolder } from '../support/folder.js';

const [PRICES, ABOUT] = [{ url: 'https://shop.test/prices' }, { url: 'https://shop.test/about' }];

test("a page gets the defaults, the storage's settings and the rules that match it, as they are now", async () => {
  const [folder, notices] = [tempFolder(), []];
  const file = new SettingsFile(folder);
  file.write({ timeout: '5s', ignore: '.ad' });
  const store = Store.openForWriting(folder);
  onTestFinished(() => store.close());
  const watches = new LiveWatches(store, { notice: (notice) => notices.push(notice) });
  const { settingsFor } = watches;
  expect(settingsFor(PRICES)).toMatchObject({ timeout: 5000, route: true, rules: { ignore: ['.ad'] } });

  await addRule(folder, { match: '/prices', ignore: '.clock' });
  const ignored = () => {
    watches.reload();
    return [PRICES, ABOUT].map((page) => settingsFor(page).rules.ignore);
  };
  expect(ignored()).toEqual([['.ad', '.clock'], ['.ad']]);

  writeFileSync(join(folder, 'settings.json'), '{ "rules": ');
  expect(ignored()).toEqual([['.ad', '.clock'], ['.ad']]);
  writeFileSync(join(folder, 'settings.json'), '');
  expect(ignored()).toEqual([['.ad', '.clock'], ['.ad']]);
  expect(notices).toEqual([expect.stringMatching(/not valid JSON.*The settings stay as they were/)]);
});
