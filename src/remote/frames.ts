import { deflateSync } from 'node:zlib';
import { inflateText } from '../model/inflate.js';
import { LIMITS } from '../model/limits.js';

// A short message is plain JSON, which other versions can read too. Any other is a frame: one byte that marks it,
// then its deflated JSON and each of its attachments, every one after its length.

/** Attachments are packed already. As text they would be a third larger, and be compressed twice. */
export interface Framed {
  readonly attachments?: readonly Uint8Array[] | undefined;
}

const COMPRESS_FROM = 1024;
const FRAME_MARK = 1;
const LENGTH_BYTES = 4;

/** Undefined for a message that `decode` would refuse for its size. */
export function encode({ attachments = [], ...message }: Framed): Buffer | undefined {
  const json = Buffer.from(JSON.stringify(message));
  if (attachments.length === 0 && json.length < COMPRESS_FROM) return json;
  if (json.length > LIMITS.unpackedBytes) return undefined;
  const parts = [deflateSync(json, { level: 1 }), ...attachments];
  return Buffer.concat([Uint8Array.of(FRAME_MARK), ...parts.flatMap((part) => [lengthOf(part), part])]);
}

export function decode(frame: Buffer): Framed {
  if (frame[0] !== FRAME_MARK) return JSON.parse(frame.toString());
  const [json, ...attachments] = partsOf(frame);
  const message = JSON.parse(inflateText(json as Buffer));
  // The copy keeps a thread that is sent an attachment from being sent all that was read from the socket with it.
  return attachments.length === 0
    ? message
    : { ...message, attachments: attachments.map((one) => new Uint8Array(one)) };
}

function lengthOf(part: Uint8Array): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(part.length);
  return length;
}

function* partsOf(frame: Buffer): Generator<Buffer> {
  for (let end = 1; end < frame.length; ) {
    const start = end + LENGTH_BYTES;
    end = start + frame.readUInt32BE(end);
    if (end > frame.length) throw new Error('a message is cut off');
    yield frame.subarray(start, end);
  }
}
