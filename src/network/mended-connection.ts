import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { legalValue, MAX_HEADER_BYTES } from './exchange.js';
import { codedError } from './lookup.js';

const FIELD = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:[ \t]*(.*?)$/s;

/** A reply's status line and headers as Chromium understands them, in the form that Node's parser demands. */
function mended(head: string): string {
  const [first = '', ...lines] = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  const [, version = '1.0', status] = /^.{0,4}HTTP(?:\/(1\.[01])|\S*) +(\d{3})/i.exec(first) ?? [];
  if (!status) return head;
  const isChunked = lines.some((line) => /^transfer-encoding\s*:.*chunked/i.test(line));
  const fields = lines.flatMap((line) => {
    const [, name = '', value = ''] = FIELD.exec(line) ?? [];
    if (name.toLowerCase() !== 'content-length') return name ? `${name}: ${legalValue(value)}` : [];
    // Lengths that differ stay, and fail the reply as they do in Chromium.
    return isChunked
      ? []
      : value.split(',').flatMap((one) => (/^\s*\d+\s*$/.test(one) ? `content-length: ${one.trim()}` : []));
  });
  return [`HTTP/${version} ${status} -`, ...new Set(fields), '', ''].join('\r\n');
}

/** A connection for one request to a server that breaks the rules of HTTP/1.1. It mends the head of the reply. */
export class MendedConnection extends Duplex {
  /** What has come of the head so far. Undefined once the body has begun. */
  #head: string | undefined = '';

  constructor(private readonly socket: Socket) {
    super();
    socket.on('data', (bytes: Buffer) => this.#receive(bytes));
    socket.on('end', () => this.push(null)).on('error', (error) => this.destroy(error));
  }

  override _read(): void {
    this.socket.resume();
  }

  override _write(bytes: Buffer, _: BufferEncoding, done: (error?: Error | null) => void): void {
    this.socket.write(bytes, done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.socket.destroy();
    done(error);
  }

  #receive(bytes: Buffer): void {
    if (this.#head === undefined) return void (this.push(bytes) || this.socket.pause());
    const text = (this.#head + bytes.toString('latin1')).replace(/^[\r\n]+/, '');
    const end = /\n\r?\n/.exec(text);
    this.#head = text;
    if (!end) return void (text.length > MAX_HEADER_BYTES && this.destroy(codedError('HPE_HEADER_OVERFLOW')));
    const length = end.index + end[0].length;
    const head = mended(text.slice(0, length));
    // An interim reply is followed by another head.
    const isInterim = /^\S+ 1\d\d /.test(head);
    this.#head = isInterim ? '' : undefined;
    if (!isInterim) this.push(head, 'latin1');
    if (text.length > length) this.#receive(Buffer.from(text.slice(length), 'latin1'));
  }
}
