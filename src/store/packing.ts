import { deflateSync, inflateSync } from 'node:zlib';

export function pack(value: unknown): Uint8Array {
  // The fastest level gives most of the saving, and this runs once for every page stored.
  return deflateSync(JSON.stringify(value), { level: 1 });
}

export function unpack<Value>(packed: Uint8Array): Value {
  return JSON.parse(inflateSync(packed).toString()) as Value;
}
