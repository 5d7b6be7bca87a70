import { expect, test } from 'vitest';
import { redacted } from '../../src/browser/redaction.js';

test('the address that answered 404 with an app is cleared of secrets too', () => {
  const shown = 'https://a.test/users/open-sesame';
  const load = { kind: 'page', via: 'render', missingAt: shown, snapshot: { url: shown, links: [] } };
  const asked = 'https://a.test/me';
  expect(redacted(load, asked, { USER: 'open-sesame' })).toMatchObject({ missingAt: asked, snapshot: { url: asked } });
});
