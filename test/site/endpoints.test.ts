import fc from 'fast-check';
import { expect, test } from 'vitest';
import { endpointOf, templateOf } from '../../src/site/endpoints.js';

const at = (path) => `http://site.test${path}`;

test.each([
  ['/api/items/5?lang=en', '/item/5', '/api/items/{}?lang=en'],
  ['/guide/setup.md', '/#/guide/setup', '/{}.md'],
  ['/assets/guide_setup.md.Bx3k9_aQ.js', '/guide/setup.html', '/assets/{}.md.*.js'],
  ['/api?id=7&t=1766660000000', '/show?id=7', '/api?id={}&t=*'],
  ['/docs/7?_rsc=1x9fz', '/docs/7', '/{}?_rsc=*'],
  ['/api/items/15', '/item/5', undefined],
  ['/guide/_sidebar.md', '/#/guide/setup', undefined],
])('%s, asked for on %s, has the template %s', (url, page, template) => {
  expect(templateOf({ url: at(url) }, at(page))).toBe(template && at(template));
});

test('any two URLs have an endpoint', () => {
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true });
  fc.assert(fc.property(url, url, (one, page) => endpointOf({ url: one }, page).toLowerCase().startsWith('http')));
});

test("a POST's body is part of its endpoint", () => {
  const asked = (name, id) =>
    endpointOf({ url: at('/graphql'), body: `{"op":"${name}","id":${id}}` }, at(`/item/${id}`));
  expect(asked('Item', 5)).toBe(asked('Item', 7));
  expect(asked('Item', 5)).not.toBe(asked('Stock', 5));
});
