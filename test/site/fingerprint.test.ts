import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endpointOf, templateOf } from '../../src/site/endpoints.js';
import { differences, fingerprintOf } from '../../src/site/fingerprint.js';
import { masksBetween } from '../../src/site/masks.js';

const ofJson = (value) => fingerprintOf('data', 200, () => undefined, JSON.stringify(value));
const at = (path) => `http://site.test${path}`;

test('two JSON replies differ at some path exactly when they differ', () => {
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: 'small' },
      fc.constantFrom(1, 2, '1', null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b', 'a.b', 'a[]'), tie('value'), { maxKeys: 2 }),
    ),
  })).value;
  fc.assert(
    fc.property(small, small, (one, other) => {
      expect(differences(ofJson([one]), ofJson([other])).length > 0).toBe(
        JSON.stringify(one) !== JSON.stringify(other),
      );
    }),
    { numRuns: 3000 },
  );
});

test('a request id is at a path of its own, whatever stands beside it', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (data) => {
      expect(differences(ofJson({ data, id: 'a' }), ofJson({ data, id: 'b' }))).toEqual(['$.id']);
    }),
  );
});

test.each([
  ['/api/items/5?lang=en', '/item/5', '/api/items/{}?lang=en'],
  ['/guide/setup.md', '/#/guide/setup', '/{}.md'],
  ['/assets/guide_setup.md.Bx3k9_aQ.js', '/guide/setup.html', '/assets/{}.md.*.js'],
  ['/api?id=7&t=1766660000000', '/show?id=7', '/api?id={}&t=*'],
  ['/api/items/15', '/item/5', undefined],
  ['/guide/_sidebar.md', '/#/guide/setup', undefined],
])('%s, asked for on %s, has the template %s', (url, page, template) => {
  expect(templateOf(at(url), at(page))).toBe(template && at(template));
});

test('any two URLs have an endpoint', () => {
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true });
  fc.assert(fc.property(url, url, (one, page) => endpointOf(one, page).toLowerCase().startsWith('http')));
});

test('a list that holds both the content and an ad is not masked', () => {
  const reply = (ad) => JSON.stringify({ rows: [{ text: 'The kettle costs less' }, { text: ad }], took: ad.length });
  const masks = masksBetween({ url: at('/feed'), role: 'data' }, [reply('Buy hats'), reply('Try our socks')], {
    url: at('/'),
    text: 'The kettle costs less',
  });
  expect(masks).toEqual([{ path: '$.took', isEvident: true }]);
});
