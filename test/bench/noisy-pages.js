// Seeded pages for confirmation.js. Each has one kind of noise, and gets real edits now and then.
import { createHash } from 'node:crypto';

const CHANCE_OF_EDIT = 0.2;
const WORDS = `river boat lock weir mill bank reed stone water bridge field path north south early late quiet busy green
  narrow wide deep cold warm opens closes carries follows crosses joins leaves meets holds turns rises falls`.split(
  /\s+/,
);

/** A number from 0 to 1 that depends only on the keys, so that every variant of the benchmark sees the same loads. */
const chance = (...keys) => createHash('md5').update(keys.join(' ')).digest().readUInt32BE() / 2 ** 32;
const below = (count, ...keys) => Math.floor(count * chance(...keys));
const words = (count, ...keys) =>
  Array.from({ length: count }, (_, index) => WORDS[below(WORDS.length, index, ...keys)]).join(' ');
const block = (text, target) => ({ kind: 'paragraph', text, markdown: text, targets: target ? [target] : [] });
const ad = (page, number) => block(words(8, page, 'ad', number), `https://shop.test/${number}`);
/** How often something that has a chance at each load has happened so far in a visit. */
const steps = (share, { visit, load }) =>
  Array.from({ length: load }, (_, index) => chance(visit, 'step', index) < share).filter(Boolean).length;

/** The blocks that each kind of noise puts on a load. `label` is real text in the same block, which edits may touch. */
export const NOISES = {
  none: ({ label }) => [block(label)],
  token: ({ label, visit, load }) => [block(`${label} t${below(1e9, visit, load)}`)],
  clock: ({ label, visit, seconds }) => [
    block(`${label} ${new Date(1000 * (86_400 * chance(visit, 'time') + seconds)).toISOString().slice(11, 19)}`),
  ],
  // Other visitors raise it between about half of the loads.
  counter: (at) => [block(`${at.label} ${below(1e5, at.visit) + steps(0.5, at)}`)],
  '20 ads': ({ label, page, visit, load }) => [block(label), ad(page, below(20, visit, load))],
  '3 ads': ({ label, page, visit, load }) => [block(label), ad(page, below(3, visit, load))],
  'ad or none': ({ label, page, visit, load }) => [block(label), ...(below(2, visit, load) ? [ad(page, 0)] : [])],
  // A cache holds each ad for about three loads.
  'cached ad': (at) => [block(at.label), ad(at.page, below(20, at.visit, steps(1 / 3, at)))],
  'A/B line': ({ label, page, visit, load }) => [block(label), block(words(6, page, below(2, visit, load)))],
  'A/B word': ({ label, visit, load }) => [block(`${label} ${below(2, visit, load) ? 'today' : 'now'}`)],
  // A cookie holds the variant through all the loads of a visit.
  'sticky A/B': ({ label, page, visit }) => [block(label), block(words(6, page, below(2, visit, 'cookie')))],
  // No noise, but a real status that flips at every second visit, which looks just like a sticky A/B test.
  toggling: (at) => NOISES.none(at),
  'token + A/B': (at) => [
    ...NOISES['A/B word'](at),
    block(words(12, at.page)),
    ...NOISES.token({ ...at, label: 'Id' }),
  ],
};

/** Each gives the page's next text, from its current one and the one before its last edit. */
const EDITS = [
  ({ lines }, key) => ({ lines: lines.with(0, lines[0].replace(/\w+$/, words(2, key).replace(' ', ''))) }),
  (_, key) => ({ price: below(1000, key) }),
  ({ lines }, key) => ({ lines: [...lines, words(25, key)] }),
  ({ lines }) => ({ lines: lines.length > 2 ? lines.slice(0, -1) : lines }),
  (_, key) => ({ notice: words(7, key) }),
  ({ label }, key) => ({ label: label.replace(/^\w+/, words(2, key).replace(' ', '')) }),
  ({ isOpen }) => ({ isOpen: !isOpen }),
  (_text, _key, before) => before,
];

/** A page's visits. `truth` stands for its text without the noise. */
export function simulatedPage(noise, seed, visits) {
  const page = `${noise} ${seed}`;
  const lines = [0, 1, 2, 3].map((line) => words(25, page, 'line', line));
  let text = { lines, price: 19, notice: words(7, page, 'notice'), label: words(5, page, 'label'), isOpen: true };
  let before = text;
  return Array.from({ length: visits }, (_, number) => {
    const visit = `${page} visit ${number}`;
    const last = text;
    if (noise === 'toggling' && chance(visit, 'flip') < 0.5) text = { ...text, isOpen: !text.isOpen };
    if (chance(visit, 'edit') < CHANCE_OF_EDIT)
      [before, text] = [text, { ...text, ...EDITS[below(EDITS.length, visit, 'kind')](text, visit, before) }];
    const {
      lines: [first, ...rest],
      price,
      notice,
      label,
      isOpen,
    } = text;
    const load = (load, seconds) => ({
      content: {
        blocks: [
          ...[notice, first, `The trip costs $${price} a seat`].map((line) => block(line)),
          ...NOISES[noise]({ label, page, visit, load, seconds }),
          ...[`Booking for the season is ${isOpen ? 'open' : 'closed'}`, ...rest].map((line) => block(line)),
        ],
      },
    });
    return { truth: JSON.stringify(text), isEdited: JSON.stringify(text) !== JSON.stringify(last), load };
  });
}
