import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../src/browser/find-browser.js';
import { SavedPages } from '../../src/browser/saved-pages.js';
import { asFirstCaptured } from '../../src/content/first-capture.js';
import { visibleText } from '../../src/content/tree.js';
import { tempFolder } from '../support/folder.js';
// `body` is what the first capture made of `html`. Each box is `true`, since its size depends on the fonts.
import first from './first-capture.json' with { type: 'json' };

test("a snapshot can be turned into the first capture's, whatever more it sees", async () => {
  const path = join(tempFolder(), 'page.html');
  writeFileSync(path, `${first.html.join('\n')}\n`);
  const saved = new SavedPages({ executablePath: await findBrowser(), headed: false });
  onTestFinished(() => saved.close());
  const { snapshot } = await saved.open(path, 20_000, new AbortController().signal);
  expect(visibleText(snapshot.body).match(/npm|Off|No\b|So|Thus|We|Now/g)).toEqual(['npm', 'So', 'Thus', 'We', 'Now']);

  const { body, capture } = asFirstCaptured(snapshot);
  expect(JSON.parse(JSON.stringify(body), (key, value) => (key === 'box' ? true : value))).toEqual(first.body);
  expect(capture).toBeUndefined();
  const opened = { ...snapshot, body: { tag: 'body' }, unopenedBody: snapshot.body };
  expect(asFirstCaptured(opened)).toEqual(asFirstCaptured(snapshot));
});
