import { expect, test } from 'vitest';
import { softErrorOf } from '../../src/content/soft-error.js';
import { h, paragraphs } from '../support/snapshot.js';

test.each([
  ['not-found', ['404 - Not found']],
  ['not-found', ['404', 'PAGE NOT FOUND', 'Take me home']],
  ['not-found', ['页面不存在']],
  ['trouble', ['Oops', 'Please try again later.']],
  ['trouble', ['系统繁忙，请稍后再试']],
  ['trouble', ['We are busy', 'Our servers are overloaded.']],
  [undefined, ['Kettle', 'Temporarily unavailable']],
  ['block', ['Just a moment...', 'Checking your browser before you go on.']],
  ['sign-in', ['Your session has expired.']],
  ['redirect', ['Redirecting to the new site']],
  ['empty', []],
  [undefined, ['Pool hours', 'The pool is under maintenance until May.']],
  [undefined, ['Handling 404 not found errors', 'Return a helpful page.']],
  [undefined, ['Sign in', 'Members sign in at the desk.']],
  [undefined, ['404 Not Found', 'This status code means that a server has no such resource. '.repeat(10)]],
])('a page is %s when it says %j', (kind, texts) => {
  expect(softErrorOf({ blocks: paragraphs(...texts) }, { body: h('body') })).toBe(kind);
});

test('a short page with a password field asks for a sign-in', () => {
  const body = h('body', h('input', { type: 'password' }));
  expect(softErrorOf({ blocks: paragraphs('Log in') }, { body })).toBe('sign-in');
});
