import { deflateSync, inflateSync } from 'node:zlib';
import { applyDelta, createDelta } from 'fossil-delta';
import { unpackJson } from './packing.js';

// A delta gives one JSON text, if another is known: its base. It is in Fossil's format, and deflated.
// A page's latest version is stored whole and each earlier one as a delta against the next, so retention can drop the oldest.

/** A stored value of one version. */
export interface Revision {
  readonly isDelta: number;
  readonly data: Uint8Array;
}

/** One version in so many stays whole, which bounds the work of reading an old one. */
const LONGEST_CHAIN = 128;

export function staysWhole(version: number): boolean {
  return version % LONGEST_CHAIN === 0;
}

export function deltaOf(base: string, target: string): Uint8Array {
  return deflateSync(createDelta<Uint8Array>(encode(base), encode(target)));
}

export function patched(base: string, delta: Uint8Array): string {
  return decode(applyDelta<Uint8Array>(encode(base), inflateSync(delta)));
}

/** Takes revisions newest first, beginning with a whole one. Each gives its JSON only if asked, since most are passed over. */
export function* unrolled<Row extends Revision>(revisions: Iterable<Row>): Generator<[row: Row, json: () => string]> {
  let base: Uint8Array | undefined;
  let whole = '';
  for (const row of revisions) {
    if (row.isDelta) base = applyDelta<Uint8Array>(base ?? encode(whole), inflateSync(row.data));
    else [base, whole] = [undefined, unpackJson(row.data)];
    const [bytes, text] = [base, whole];
    yield [row, () => (bytes ? decode(bytes) : text)];
  }
}

/** The JSON of the oldest of some revisions, which come as for `unrolled`. */
export function oldestOf(revisions: Iterable<Revision>): string | undefined {
  let oldest: (() => string) | undefined;
  for (const [, json] of unrolled(revisions)) oldest = json;
  return oldest?.();
}

/** One more line of text moves every box below it. With each top counted from the box before, few numbers change. */
function encode(json: string): Uint8Array {
  let last = 0;
  const relative = json.replace(/"box":\[(-?\d{1,12}),(-?\d{1,12}),/g, (_, left, top) => {
    const step = Number(top) - last;
    last = Number(top);
    return `"box":{${left},${step},`;
  });
  return Buffer.from(relative);
}

function decode(bytes: Uint8Array): string {
  let top = 0;
  return Buffer.from(bytes)
    .toString()
    .replace(/"box":\{(-?\d+),(-?\d+),/g, (_, left, step) => {
      top += Number(step);
      return `"box":[${left},${top},`;
    });
}
