import { expect, test } from 'vitest';
import { combineRules, NO_RULES } from '../../src/model/rules.js';
import { extractLoad } from '../../src/reading/extractor.js';
import { readPage } from '../../src/reading/tasks.js';
import { h } from '../support/snapshot.js';

const PAGE = 'https://site.test/tea';
const snapshotOf = (...children) => ({
  url: `${PAGE}?utm_source=mail`,
  status: 200,
  title: 'Tea',
  directives: [],
  failedInputs: [],
  links: [{ url: 'https://site.test/coffee', text: 'Coffee' }],
  body: h('body', h('main', ...children)),
});
const TEA = snapshotOf(h('h1', 'Tea'), h('p', 'Green tea is steamed. '.repeat(60)), h('p.note', 'Served hot.'));

const extracted = (page, rules, stored) =>
  extractLoad(
    { kind: 'page', via: 'render', ...page },
    { url: PAGE, signal: new AbortController().signal, rulesFor: () => rules, stored: () => stored },
  ).then((result) => ({
    ...result,
    packedSnapshot: [...(result.packedSnapshot ?? [])],
    packedContent: [...(result.packedContent ?? [])],
  }));

test.each([
  ['the same rules', {}],
  ['other selectors', { ignore: '.note' }],
  ['other rules for comparing', { minChange: 5 }],
])('a page that was read beforehand gives what its snapshot gives, under %s', async (_, overrides) => {
  const rules = combineRules([overrides]);
  const carried = await extracted(readPage(TEA, NO_RULES), rules);
  expect(carried).toEqual(await extracted({ snapshot: TEA }, rules));
  expect(carried).toMatchObject({ kind: 'content', rules, snapshot: { links: TEA.links } });
  expect(JSON.stringify(carried.content).includes('Served hot')).toBe(!overrides.ignore);
});

test('a carried extraction is used as it is, unless another extractor made it', async () => {
  const { snapshot, extraction } = readPage(TEA, NO_RULES);
  const marked = { ...extraction, fingerprint: 'carried' };
  expect((await extracted({ snapshot, extraction: marked }, NO_RULES)).fingerprint).toBe('carried');
  const older = { ...marked, extractor: extraction.extractor.replace(/^\d+/, '1') };
  expect((await extracted({ snapshot, extraction: older }, NO_RULES)).fingerprint).toBe(extraction.fingerprint);
});

test('a sign-in form in place of a stored page is found in the packed snapshot', async () => {
  const stored = { content: readPage(TEA, NO_RULES).extraction.content, snapshot: () => TEA };
  const wall = snapshotOf(h('h1', 'Members'), h('input', { type: 'password' }));
  expect(await extracted(readPage(wall, NO_RULES), NO_RULES, stored)).toMatchObject({
    kind: 'failure',
    reason: 'the page asks for a sign-in in place of content',
  });
});
