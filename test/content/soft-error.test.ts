import { expect, test } from 'vitest';
import { replacementOf } from '../../src/content/replacement.js';
import { softErrorOf } from '../../src/content/soft-error.js';
import { a, h, paragraphs } from '../support/snapshot.js';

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

const NAV = h('nav', a('Home', 'https://a.test/'), a('Shop', 'https://a.test/shop'), a('Help', 'https://a.test/help'));
const PROSE = 'The river rises in spring, when the snow melts on the high moor, and it falls again by the end of June.';
const EMAIL = h('input', { type: 'email' });
const PASSWORD = h('input', { type: 'password' });

/** The first text is the title and the headline. */
function shown([title, ...texts], { frame = NAV, field = '', reloads } = {}) {
  const blocks = [{ kind: 'heading', text: title, markdown: `# ${title}` }, ...paragraphs(...texts)];
  return { content: { title, blocks }, snapshot: () => ({ body: h('body', frame, h('main', field)), reloads }) };
}

test.each([
  [['How CAPTCHAs work', 'Many sites ask you to verify that you are human before they let you in.', PROSE]],
  [['CAPTCHA', 'A CAPTCHA is a test that asks you to prove you are human.']],
  [['Notes on the outage', 'Something went wrong on Tuesday.', PROSE]],
  [['Errors', 'The app says "Please try again later" when it is offline.']],
  [['Kettle', 'Sold out. Sign in or leave your email'], { field: EMAIL }],
  [['Kettle', 'Sold out. Sign in to be told'], { field: PASSWORD }],
  [['Opening hours', 'Members sign in at the desk.'], { frame: h('header', PASSWORD) }],
])('%j is content at the first crawl', (texts, options = {}) => {
  const { content, snapshot } = shown(texts, options);
  expect(softErrorOf(content, snapshot())).toBeUndefined();
});

const ARTICLE = shown(['The river', PROSE, PROSE]);
const PRODUCT = shown(['Kettle', '$20', 'A steel kettle that holds two litres, and boils them in four minutes.']);
const QUEUED = ['Olet jonossa', 'Odota hetki, pääset pian sivustolle.'];

test.each([
  ['sure', 'block', ARTICLE, ['a.test', 'Verify you are human by completing the action below.'], { frame: '' }],
  ['sure', 'trouble', ARTICLE, ['The river', 'Something went wrong.'], {}],
  ['sure', 'sign-in', ARTICLE, ['The river', 'Sign in to continue reading.'], {}],
  ['sure', 'sign-in', PRODUCT, ['Вход', 'Логин', 'Пароль'], { field: PASSWORD }],
  ['sure', 'queue', PRODUCT, ['You are now in line', 'Thank you for your patience.'], {}],
  ['guess', undefined, ARTICLE, QUEUED, { frame: '' }],
  ['guess', undefined, ARTICLE, QUEUED, { reloads: true }],
  [undefined, undefined, ARTICLE, ['Moved to the lake', 'We no longer row here.'], {}],
  [undefined, undefined, ARTICLE, ['The river', 'Closed for good.'], { frame: '' }],
  [undefined, undefined, PRODUCT, ['Kettle', 'Sold out. Sign in or leave your email'], { field: EMAIL }],
  [undefined, undefined, PRODUCT, ['Kettle', 'Esgotado. Inicie sessão'], { field: PASSWORD }],
  [undefined, undefined, PRODUCT, ['Kettle', 'Out of stock, try again later.'], {}],
  [undefined, undefined, shown(['Ferry', 'Boats leave every hour.']), ['Ferry', 'The service is unavailable.'], {}],
])('a replacement is %s to be %s: case %#', (certainty, kind, stored, texts, options) => {
  const replacement = replacementOf(stored, shown(texts, options));
  expect([replacement?.certainty, replacement?.kind]).toEqual([certainty, kind]);
});
