import { FreshetError } from './errors.js';
import { LIMITS } from './limits.js';
import { type Address, readTypedUrl } from './url.js';

/** A numbered range in a seed, as in `/item/[1-500]`. */
const RANGE = /\[(\d+)-(\d+)\]/;

/** Refuses a range that runs backwards or is past the limit. Several in one seed multiply. */
function rangeSize(seed: string): number {
  let size = 1n;
  for (const [range, first = '', last = ''] of seed.matchAll(new RegExp(RANGE, 'g'))) {
    if (BigInt(last) < BigInt(first))
      throw new FreshetError('usage', `The range ${range.slice(0, 80)} runs backwards; put the lower number first.`);
    size *= BigInt(last) - BigInt(first) + 1n;
  }
  if (size > LIMITS.rangeUrls) throw pastLimit(`"${seed.slice(0, 80)}" stands`, size);
  return Number(size);
}

/** Each URL of a range, with the last number varying fastest. `[001-120]` keeps its leading zeros. */
export function* expandRange(seed: string): Generator<string> {
  const match = RANGE.exec(seed);
  if (!match) {
    yield seed;
    return;
  }
  const [range, first = '', last = ''] = match;
  const before = seed.slice(0, match.index);
  const after = seed.slice(match.index + range.length);
  for (let number = BigInt(first); number <= BigInt(last); number++) {
    for (const tail of expandRange(after)) yield before + String(number).padStart(first.length, '0') + tail;
  }
}

/** A seed as typed. Of a range, the first URL is the seed and the linear sweep brings the rest. */
export interface TypedSeed {
  /** The addresses that it may stand for, best first. */
  readonly choices: readonly [Address, ...Address[]];
  readonly range?: string | undefined;
}

export function readTypedSeed(typed: string): TypedSeed {
  const text = typed.trim();
  if (text.length > LIMITS.urlLength || !RANGE.test(text)) return { choices: readTypedUrl(text) };
  rangeSize(text);
  const [first = ''] = expandRange(text);
  return { choices: readTypedUrl(first), range: text };
}

/** The limit holds for all ranges of one command together. */
export function readTypedSeeds(typed: readonly string[]): TypedSeed[] {
  const seeds = typed.map(readTypedSeed);
  const total = seeds.reduce((sum, { range }) => sum + (range ? rangeSize(range) : 0), 0);
  if (total > LIMITS.rangeUrls) throw pastLimit('The ranges together stand', BigInt(total));
  return seeds;
}

function pastLimit(subject: string, size: bigint): FreshetError {
  const count = size < 10n ** 18n ? size.toLocaleString('en') : 'more than a billion billion';
  const limit = LIMITS.rangeUrls.toLocaleString('en');
  return new FreshetError('usage', `${subject} for ${count} URLs, which is past the limit of ${limit}.`);
}
