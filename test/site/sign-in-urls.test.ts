import { expect, test } from 'vitest';
import { isSignInUrl } from '../../src/site/sign-out.js';

test.each([
  ['a.test/login', true],
  ['a.test/users/sign_in', true],
  ['a.test/wp-login.php?redirect_to=x', true],
  ['a.test/#/login?next=x', true],
  ['a.test/oauth2/v2/start?client_id=1', true],
  ['login.a.test/', true],
  ['a.test/blog/oauth-explained', false],
  ['a.test/blog/login-tips', false],
  ['a.test/docs/auth/overview', false],
])('%s suggests a sign-in page: %s', (url, expected) => {
  expect(isSignInUrl(`https://${url}`)).toBe(expected);
});
