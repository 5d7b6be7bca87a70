import { expect, test } from 'vitest';
import { viewOf } from '../../src/content/compare/view.js';
import { weigh } from '../../src/content/compare/weigh.js';
import { paragraphs } from '../support/snapshot.js';

/** Loads a page, as `textsAt(0)`, `textsAt(1)` and so on, until there is a verdict. */
function visit(storedTexts, textsAt, known = {}) {
  const view = (texts) => viewOf({ blocks: paragraphs(...texts) });
  const stored = { stored: view(storedTexts), earlier: () => undefined, unsteady: [], leastWords: 0, leastShare: 0 };
  for (const loads = []; ; ) {
    loads.push(view(textsAt(loads.length)));
    const weighing = weigh({ ...stored, ...known }, loads);
    if (weighing.verdict !== 'unsure') return { ...weighing, loads: loads.length };
  }
}

test('an unchanged page takes one load, and a plain edit two', () => {
  expect(visit(['Costs $19'], () => ['Costs $19'])).toMatchObject({ verdict: 'same', loads: 1 });
  expect(visit(['Costs $19'], () => ['Costs $91'])).toMatchObject({ verdict: 'changed', loads: 2 });
});

test('a token that differs at every load is noise, and the words beside it are not', () => {
  const loads = (n) => [`Order is open t${n + 1}`];
  expect(visit(['Order is open t0'], loads)).toMatchObject({ verdict: 'same', ignored: 'noise', loads: 3 });
  expect(visit(['Shop is open t0'], loads)).toMatchObject({ verdict: 'changed', diff: { size: 1 } });
  expect(visit(['Order is open now t0'], loads).verdict).toBe('changed');
});

test('noise that is known takes a load less, and is a change once it holds still', () => {
  const loads = (n) => [`Level t${n + 1}`];
  const { unsteady } = visit(['Level t0'], loads);
  expect(visit(['Level t0'], loads, { unsteady })).toMatchObject({ verdict: 'same', loads: 2 });
  expect(visit(['Level t0'], () => ['Level t9'], { unsteady }).verdict).toBe('changed');
});

test('a block that differs at every load is noise, and a block removed beside it is not', () => {
  const ads = ['Buy the red boat now', 'Try the best coffee', 'Visit the coast this May'];
  const loads = (n) => ['Text', ads[n % 3], 'End'];
  expect(visit(['Text', 'Cheap flights to anywhere warm, all winter', 'End'], loads).verdict).toBe('same');
  expect(visit(['Text', 'A warning', 'Cheap flights', 'End'], loads).verdict).toBe('changed');
});

test('an edit made between two loads is no noise', () => {
  expect(visit(['$1 x t0'], (n) => [`$${n < 1 ? 1 : 2} x t${n + 1}`]).verdict).toBe('changed');
});

test('two variants that take turns are no change', () => {
  const variants = ['Start your free trial', 'Try it at no cost'];
  expect(visit([variants[0]], (n) => [variants[(n + 1) % 2]]).verdict).toBe('same');
  expect(visit([variants[0]], (n) => [variants[n < 3 ? 1 : 0]]).verdict).toBe('same');
});

test('a change under the least size is set aside without a second load', () => {
  const loads = () => ['One two six'];
  expect(visit(['One two three'], loads, { leastWords: 2 })).toMatchObject({ ignored: 'small', loads: 1 });
  expect(visit(['One ten three'], loads, { leastWords: 2 }).verdict).toBe('changed');
});
