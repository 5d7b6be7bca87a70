import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conclude } from '../../src/content/compare/conclude.js';
import { diffContents } from '../../src/content/compare/diff.js';
import { markedText } from '../../src/model/change.js';
import { NO_RULES } from '../../src/model/rules.js';
import { weighLoads } from '../../src/reading/compare-tasks.js';
import { pack } from '../../src/store/packing.js';
import { a, contentOf, h, paragraphs } from '../support/snapshot.js';

/** Each line is a block, and one with tabs is a row. */
const page = (text) => ({
  blocks: paragraphs(...text.split('\n')).map((block) =>
    block.text.includes('\t') ? { ...block, kind: 'row' } : block,
  ),
});
/** Takes a text in which `[a>b]` was `a` and is now `b`. */
const sides = (text) => ['$1', '$2'].map((side) => page(text.replace(/\[(.*?)>(.*?)\]/gs, side)));
const isQuiet = (text) => diffContents(...sides(text)).size === 0;

test.each([
  'Publicado [há 2 horas>há 5 horas]',
  'Publicado [há 2 horas>ontem] por Maria Silva',
  'Publicado [há 2 horas>ontem às 14:30]',
  'Publicado [há 6 dias>3 de março de 2026]',
  'Обновлено [5 часов назад>1 день назад]',
  'Last updated [30>14] days ago',
  'Обновлено [час назад>2 часа назад]',
  'Mis à jour il y a [une heure>5 heures] par la rédaction',
  '[2시간>5시간] 전에 게시됨',
  'Updated [-2 h>-5 h]',
  'Обновлено [5 дней назад>2 дня назад]',
  '[3日前>4日前]に更新されました',
  'نُشر [قبل ساعتين>قبل ٥ ساعات]',
  '[Vor 2 Stunden>Gestern] von Anna Müller aktualisiert',
  'This page was last updated [3 days ago>4 days ago].',
  'Posted by John Smith in General Discussion [just now>5 minutes ago]',
  'Ann Lee[> 2 minutes ago]',
  'Oars\n[2 hours ago>3 hours ago]\nRope\n[3 hours ago>4 hours ago]\nSails\n[4 hours ago>5 hours ago]',
  'By Ann · [1,234>1,240] views',
  'By Ann · [1,200>1,300] views',
  'By Ann · [1,234>98,765] views',
  '[5>10] views',
  '[999>1.1K] views',
  '[12K>13K] views',
  '[1 234>1 240] просмотров',
  'A used oar, $40\n[87>131] views',
  'This article has been viewed [1,234>1,240] times.',
  'Kettle, $20\n[12>7] people are viewing this right now.',
  'Kettle, $20\n[12 people are viewing>]',
  'Topic\tReplies\tViews\nOars\t3\t[100>250]\nRope\t9\t[1,234>1,240]',
])('%j is no change', (text) => {
  expect(isQuiet(text)).toBe(true);
});

test.each([
  'Orders placed more than [30>14] days ago cannot be returned',
  'Orders placed [30>14] days ago are final',
  'Orders placed over [2>24] hours ago cannot be cancelled',
  'Заказы, оформленные более [30>14] дней назад, возврату не подлежат.',
  'Bestellungen, die vor [30>14] Tagen aufgegeben wurden, sind endgültig.',
  'Os pedidos feitos há [30>14] dias não podem ser devolvidos.',
  '[30>14] gün önce verilen siparişler iade edilemez.',
  'キャンセルは[3>7]日前まで',
  'We are a family firm with two boats. We moved here [3>5] years ago.',
  'We got the keys [48>24] hours ago. The house is still full of boxes.',
  'Orders placed [24>48] hours ago ship first',
  'Solo se aceptan pedidos de hace [30>14] días.',
  'We opened [10>12] years ago.',
  '[30>14]일 전에 주문한 상품은 반품할 수 없습니다.',
  '[50>100] views',
  'Ships in [3>10] days',
  'Entrega em [3>10] dias',
  'Delivery [tomorrow>today]',
  'डिलीवरी [कल>आज]',
  'Closed [today>this week]',
  'Open today [10:00>11:00]',
  'Offset [-3 h>-5 h]',
  'Takes [3 h>5 h]',
  'Delivery 1-[3 d>2 w]',
  'Warranty - [1 y>6 m]',
  'Orders are processed in [30>60] seconds',
  '[100,000>10,000] pageviews',
  '[100,000>250,000] pageviews',
  '[10K>25K] pageviews',
  '[5,000>6,000] views',
  '[1,234>12] views',
  'Starter\n$9 a month\n[1,000>1,100] views',
  'Starter\n$9 a month\n[25>75] views',
  'Starter\n$9 a month\n[5>10] users online',
  'Starter\nTwo seats[\n5,000 views>]',
  'Plan\tViews\nStarter\t[5,000>7,500]\nPro\t50,000',
  'Plan\tViews\tPrice\nStarter\t[1,024>2,048]\t$9',
  'Up to [1,234>1,240] views',
  'Our film reached [1,234>1,240] views.',
  'The film that we made on the river in the spring has had [1,234>1,240] views so far',
])('%j is a change', (text) => {
  expect(isQuiet(text)).toBe(false);
});

test('a stamp is quiet in every locale and style that Intl has, and a time to come never is', () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const variants = [
    'fil',
    'yue',
    'ceb',
    'kok',
    'pt-PT',
    'zh-TW',
    'zh-HK',
    'sr-Latn',
    'ar-EG',
    'en-GB',
    'es-MX',
    'fr-CA',
  ];
  const wrong = [];
  for (const locale of Intl.RelativeTimeFormat.supportedLocalesOf([...codes, ...variants]))
    for (const style of ['long', 'short', 'narrow']) {
      const [hours, days] = fc.sample(fc.integer({ min: 1, max: 120 }), 2);
      const format = new Intl.RelativeTimeFormat(locale, { style, numeric: style === 'long' ? 'auto' : 'always' });
      const moved = (sign) =>
        `Ann Lee · [${format.format(sign * hours, 'hour')}>${format.format(sign * (days + 2), 'day')}]`;
      if (!isQuiet(moved(-1))) wrong.push(`${locale} ${moved(-1)}`);
      if (isQuiet(moved(1))) wrong.push(`${locale} ${moved(1)}`);
    }
  expect(wrong).toEqual([]);
});

test('a diff shows the figure that was edited, and not the churn beside it', () => {
  const { hunks } = diffContents(...sides('[100,000>10,000] pageviews · [2>3] hours ago'));
  expect(hunks.map(({ spans }) => markedText(spans))).toEqual(['[-100,000-]{+10,000+} pageviews · 3 hours ago']);
});

test('ignored text stays in its cell, and a diff shows it as the page does', () => {
  const { hunks, size } = diffContents(...sides('Oar\tSold [12>15]\t[$5>$7]'), ['Sold *']);
  expect([size, markedText(hunks[0].spans)]).toEqual([1, 'Oar | Sold 15 | [-$5-]{+$7+}']);
});

const isSameLink = (text) => {
  const [before, after] = ['$1', '$2'].map((side) => a('x', `https://${text.replace(/\[(.*?)>(.*?)\]/g, side)}`));
  return diffContents(contentOf([h('main', before)]), contentOf([h('main', after)])).size === 0;
};
const HASHES = '[9f86d081884c7d659a2f>2c26b46b68ffc68ff99b]';

test.each([
  'a.test/oar.png?sv=2024-05-04&se=[2026-01-01T10%3A00Z>2026-01-01T11%3A00Z]&sig=[abc1>abc2]',
  `a.test/get?id=42&k=${HASHES}&u=[1767225600>1767229200]`,
  `a.test/oar.jpg?__t=exp=[1767225600>1767229200]~hmac=${HASHES}`,
  `a.test/${HASHES}/[1767225600>1767229200]/oar.jpg`,
  `a.test/terms.pdf?alt=media&token=${HASHES}`,
  'a.test/cdn-cgi/l/email-protection#[01604163>02634260]',
  'a.test/cdn-cgi/l/email-protection#[00262339373b>0026237836313b]',
  'a.test/wave.[png>webp]',
  'a.test/wave.png[>.webp]',
  'a.test/image/42?format=[png>webp]',
  '[img1>img2].boats.example.com/wave.png?w=[400>800]',
])('%s is one target', (text) => {
  expect(isSameLink(text)).toBe(true);
});

test.each([
  'a.test/[oar>rope].png?se=[1>2]&sig=[abc1>abc2]',
  'a.test/[2025>2026]/oar.png',
  'a.test/get?id=[42>43]&se=[1>2]&sig=[abc1>abc2]',
  `a.test/get?id=${HASHES}&sig=${HASHES}&se=[1>2]`,
  `a.test/get?id=${HASHES}`,
  'a.test/chart.png?day=[2026-01-01>2026-02-01]&sig=[abc1>abc2]',
  'a.test/log?from=[1767225600>1767229200]',
  'a.test/cdn-cgi/l/email-protection#[01604163>02634261]',
  'a.test/terms.[pdf>docx]',
  '[a>b].test/oar.png',
  '[shop>pay].example.com/start',
])('%s is two targets', (text) => {
  expect(isSameLink(text)).toBe(false);
});

/** One visit, whose loads all read the same. */
function visit(before, after, { rules, noise = { unsteady: [] }, snapshots, now = 1 } = {}) {
  for (const loads = [after]; ; loads.push(after)) {
    const weighing = weighLoads({ rules: { ...NO_RULES, ...rules }, stored: before, loads, noise, snapshots });
    if (weighing.verdict !== 'unsure') return conclude(weighing, noise, now);
  }
}

function visitMarkup(before, after, extra = {}) {
  const [old, fresh] = [before, after].map((node) => h('main', node));
  const snapshots = [old, fresh].map((main) => pack({ url: 'http://127.0.0.1/', body: h('body', main), ...extra }));
  return visit(contentOf([old]), contentOf([fresh]), { snapshots });
}

test('a time in prose is a stamp if the markup calls it a time', () => {
  const line = (tag, n) => h('p', 'The keeper read the gauge ', h(tag, `${n} days ago`), ' and found it in order.');
  expect(visitMarkup(line('time', 2), line('time', 3)).ignored).toBe('churn');
  expect(visitMarkup(line('b', 2), line('b', 3)).diff).toBeDefined();
});

test("a link that drops the site's canonical host leads where it did", () => {
  const links = ['https://a.test/help', 'http://127.0.0.1/help'].map((url) => h('p', 'See ', a('the help', url), '.'));
  expect(visitMarkup(...links, { canonical: 'https://a.test/' }).diff).toBeUndefined();
  expect(visitMarkup(...links).diff).toBeDefined();
});

test('a part of a line that only one reading keeps is no change, and an edit in that line is', () => {
  const outcome = (menu, price) => {
    const snapshotOf = (entry, figure) =>
      pack({
        url: 'http://a.test/',
        body: h('body', h('nav', entry), h('h1', 'Oars'), h('p', `Costs ${figure} Share`)),
      });
    const snapshots = [snapshotOf('Home', '$5'), snapshotOf(menu, price)];
    return visit(page('Oars\nCosts $5'), page(`Oars\nCosts ${price} Share`), { snapshots });
  };
  expect(outcome('Start', '$5').diff).toBeUndefined();
  expect(outcome('Start', '$5').noise.lastIgnored.differences).toMatchObject([{ reason: 'region' }]);
  expect(outcome('Home', '$7').diff).toBeDefined();
});

test('a counter that has moved before may land on a round figure', () => {
  const { noise } = visit(...sides('[5,000>5,017] views'));
  expect(visit(...sides('[5,000>6,000] views'), { noise }).ignored).toBe('churn');
});

test('what was ignored is noted with its reason, also beside an edit, and outlasts a visit that ignores nothing', () => {
  const rules = { ignoreText: ['Orders shipped: *'] };
  const { diff, noise } = visit(...sides('[$5>$7]\nOrders shipped: [12>15]\n[2>3] hours ago · [17>19] views'), {
    rules,
  });
  expect(diff.size).toBe(1);
  expect(noise.lastIgnored.differences).toEqual([
    { reason: 'time', before: '2 hours ago', after: '3 hours ago' },
    { reason: 'counter', before: '17 views', after: '19 views' },
    { reason: 'rule', before: 'Orders shipped: 12', after: 'Orders shipped: 15' },
  ]);
  for (const text of ['Oars', '[Oars>Rope]'])
    expect(visit(...sides(text), { noise, now: 2 }).noise.lastIgnored).toEqual(noise.lastIgnored);
});

test('a new order is noted, and a new item is not taken for one', () => {
  const list = (...items) => contentOf([h('main', h('ul', ...items.map((item) => h('li', item))))]);
  const before = list('Oars of ash', 'Rope', 'Sails in red');
  const noted = (after) => visit(before, after).noise.lastIgnored?.differences;
  expect(noted(list('Rope', 'Oars of ash', 'Sails in red'))).toEqual([
    { reason: 'order', before: 'Oars of ash', after: 'Rope' },
  ]);
  expect(noted(list('Paint in red', 'Oars of ash', 'Rope', 'Sails in red'))).toBeUndefined();
});

test('the note stays small, however much is ignored', () => {
  const text = Array.from({ length: 50 }, (_, n) => `Row ${n}\n[${'a'.repeat(900)}${n}>${'b'.repeat(900)}${n}]`).join(
    '\n',
  );
  const { ignored, noise } = visit(...sides(text), { rules: { leastWords: 100 } });
  expect([ignored, noise.lastIgnored.differences[0].reason]).toEqual(['small', 'small']);
  expect(JSON.stringify(noise).length).toBeLessThan(2500);
});

/** How many of twelve flips in a row are reported. */
function flipsReported(text) {
  const variants = sides(text);
  let [stored, noise, reported] = [0, { unsteady: [] }, 0];
  for (let round = 1; round <= 12; round++) {
    const diff = diffContents(variants[stored], variants[round % 2]);
    const verdict = diff.size > 0 ? { verdict: 'changed', diff, isReturn: reported > 0 } : { verdict: 'same' };
    const conclusion = conclude({ ...verdict, unsteady: [], counters: [], passedOver: [] }, noise, round);
    noise = conclusion.noise;
    if (conclusion.diff) [stored, reported] = [round % 2, reported + 1];
  }
  return reported;
}

test.each([
  [12, '[Open>Closed]'],
  [12, 'API\t[Operational>Degraded performance]'],
  [12, 'Мост: [открыт для машин>закрыт на ремонт]'],
  [12, 'Die Fähre ist heute [geöffnet>geschlossen].'],
  [12, '大桥今天[开放>关闭]。'],
  [12, 'A day costs [$19>$21] here.'],
  [8, 'The lock is [open>closed] for boats.'],
  [2, 'Boating is [fun>easy] here.'],
  [2, '[Get started>Sign up]'],
  [8, '[All systems are running normally>We are looking into an outage]'],
  [2, '[Start your free trial>Try it at no cost]'],
  [2, '[Start>Begin] your free trial [today>now]'],
])('%i of twelve flips of %j are reported', (count, text) => {
  expect(flipsReported(text)).toBe(count);
});
