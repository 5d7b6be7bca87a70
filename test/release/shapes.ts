// shapes.json holds the fields and types that the release printed in these tests. A failing test is never a reason to
// record it again. To pin more, copy this folder into a built checkout of commit a7b1259, run
// `RECORD_RELEASE=1 npx vitest run test/release --no-file-parallelism` there, and copy shapes.json back.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';

const FILE = new URL('shapes.json', import.meta.url);
/** Programs branch on the values of these fields, so each value counts as a type of its own. */
const CHOICES = new Set(['type', 'command', 'kind', 'outcome', 'state', 'change', 'how', 'skipReason', 'ignored']);
/** Whether these are null depends on timing or on the engine's judgement, and both may change. */
const MAY_BE_NULL = /\.(noRoute|noRevalidate|group|freshness|pagesPerSecond)$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;

function typeOf(value, name) {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  if (typeof value !== 'string') return typeof value;
  return CHOICES.has(name) ? `'${value}'` : TIME.test(value) ? 'time' : 'string';
}

/** Maps each path, such as `.diff.hunks[].section`, to the types found there. A field left out is `undefined`. */
function shapeOf(values, path = '', name = '') {
  if (values.length === 0) return {};
  const objects = values.filter((value) => typeOf(value) === 'object');
  const fields = [...new Set(objects.flatMap(Object.keys))].sort();
  const valuesOf = (field) => objects.map((object) => object[field]);
  return Object.assign(
    { [path || '.']: [...new Set(values.map((value) => typeOf(value, name)))].sort() },
    shapeOf(values.filter(Array.isArray).flat(), `${path}[]`),
    ...fields.map((field) => shapeOf(valuesOf(field), `${path}.${field}`, field)),
  );
}

/** Whether a program that was written for the earlier types can read the present ones. */
function keeps(path, earlier, present = ['undefined']) {
  const isEmpty = (type) => type === 'null' || type === 'undefined';
  const isChoice = (type) => type.startsWith("'");
  // A field that was only ever null tells nothing of its type.
  if (earlier.every(isEmpty)) return earlier.includes('undefined') || !present.includes('undefined');
  if (MAY_BE_NULL.test(path)) return present.every((type) => type === 'null' || earlier.includes(type));
  return (
    earlier.every((type) => isEmpty(type) || present.includes(type)) &&
    present.every((type) => earlier.includes(type) || (isChoice(type) && earlier.some(isChoice)))
  );
}

/** Expects the samples to have every field that the release gave, with the same types. They may have more. */
export function expectShape(name, samples) {
  const shapes = JSON.parse(readFileSync(FILE, 'utf8'));
  const present = shapeOf([samples].flat());
  if (process.env.RECORD_RELEASE) {
    shapes[name] = Object.fromEntries(Object.entries(present).map(([path, types]) => [path, types.join(' | ')]));
    writeFileSync(FILE, `${JSON.stringify(Object.fromEntries(Object.entries(shapes).sort()), null, 2)}\n`);
  }
  expect(shapes, 'shapes.json').toHaveProperty([name, '.']);
  const breaks = Object.entries(shapes[name])
    .filter(([path, types]) => !keeps(path, types.split(' | '), present[path]))
    .map(([path, types]) => `${path} was ${types}, and is ${present[path]?.join(' | ') ?? 'missing'}`);
  expect.soft(breaks, name).toEqual([]);
}
