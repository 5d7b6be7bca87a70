import { deflateSync, inflateSync } from 'node:zlib';
import { LIMITS } from '../model/limits.js';

// A short message is plain JSON, which other versions can read too. Any other is a frame:
// one byte that marks it, the length of its deflated JSON, that JSON, and the message's `bytes` as they are.

/** `bytes` are packed already. As text they would be a third larger, and be compressed twice. */
export interface Framed {
  readonly bytes?: Uint8Array | undefined;
}

const COMPRESS_FROM = 1024;
const [JSON_ALONE, WITH_BYTES] = [1, 2];
const HEADER = 5;

/** Undefined for a message that `decode` would refuse for its size. */
export function encode({ bytes, ...message }: Framed): Buffer | undefined {
  const json = Buffer.from(JSON.stringify(message));
  if (!bytes && json.length < COMPRESS_FROM) return json;
  if (json.length > LIMITS.unpackedBytes) return undefined;
  const packed = deflateSync(json, { level: 1 });
  const header = Buffer.alloc(HEADER, bytes ? WITH_BYTES : JSON_ALONE);
  header.writeUInt32BE(packed.length, 1);
  return Buffer.concat(bytes ? [header, packed, bytes] : [header, packed]);
}

export function decode(frame: Buffer): Framed {
  if (frame[0] !== JSON_ALONE && frame[0] !== WITH_BYTES) return JSON.parse(frame.toString());
  const end = HEADER + frame.readUInt32BE(1);
  const json = inflateSync(frame.subarray(HEADER, end), { maxOutputLength: LIMITS.unpackedBytes, chunkSize: 65_536 });
  const message = JSON.parse(json.toString());
  // The copy keeps a thread that is sent the bytes from being sent all that was read from the socket with them.
  return frame[0] === WITH_BYTES ? { ...message, bytes: new Uint8Array(frame.subarray(end)) } : message;
}
