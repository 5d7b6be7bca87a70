import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveSettings } from '../../src/model/settings.js';
import { LiveSettings } from '../../src/settings/page-settings.js';
import { addRule } from '../../src/settings/rules.js';
import { SettingsFile } from '../../src/store/settings-file.js';
import { tempFolder } from '../support/folder.js';

const [PRICES, ABOUT] = [{ url: 'https://shop.test/prices' }, { url: 'https://shop.test/about' }];

test("a page gets the defaults, the storage's settings and the rules that match it, as they are now", async () => {
  const [folder, notices] = [tempFolder(), []];
  const file = new SettingsFile(folder);
  file.write({ timeout: '5s', ignore: '.ad' });
  const { settingsFor } = new LiveSettings(resolveSettings(file.read()), file, (notice) => notices.push(notice));
  expect(settingsFor(PRICES)).toMatchObject({ timeout: 5000, route: true, rules: { ignore: ['.ad'] } });

  await addRule(folder, { match: '/prices', ignore: '.clock' });
  const ignored = () => [PRICES, ABOUT].map((page) => settingsFor(page).rules.ignore);
  expect(ignored()).toEqual([['.ad', '.clock'], ['.ad']]);

  writeFileSync(join(folder, 'settings.json'), '{ "rules": ');
  expect(ignored()).toEqual([['.ad', '.clock'], ['.ad']]);
  expect(notices).toEqual([expect.stringMatching(/not valid JSON.*The rules stay as they were/)]);
});
