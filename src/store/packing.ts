import { deflateSync } from 'node:zlib';
import { inflateText } from '../model/inflate.js';

export function pack(value: unknown): Uint8Array {
  return packJson(JSON.stringify(value));
}

export function packJson(json: string): Uint8Array {
  // The fastest level gives most of the saving, and this runs once for every page stored.
  return deflateSync(json, { level: 1 });
}

export function unpack<Value>(packed: Uint8Array): Value {
  return JSON.parse(unpackJson(packed)) as Value;
}

export function unpackJson(packed: Uint8Array): string {
  return inflateText(packed);
}
