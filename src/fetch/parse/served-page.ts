import { isAscii, isUtf8 } from 'node:buffer';
import type { Input, Inputs } from '../../model/inputs.js';
import { isAppShell } from '../../site/app-shell.js';
import type { Reply } from '../../site/fetch.js';
import { headOf, inputOf } from '../../site/fingerprint.js';
import { deadlinesIn, namesRecentTime } from '../../site/times.js';
import type { Load } from '../../visit/results.js';
import { charsetOf, textOfReply } from '../plain-requests.js';
import type { Learned } from './host-templates.js';

const LONGEST_DOCUMENT = 4 * 1024 * 1024;

export function looksLikeFile(url: string): boolean {
  return /\.(?!s?html?$|php$|aspx?$|jsp$|cgi$)[a-z][a-z\d]{1,3}$/i.test(new URL(url).pathname);
}

/** The load of a page that is gone, if the reply says so. */
export function goneBy(url: string, reply: Reply): Load | undefined {
  const { status, headers } = reply;
  if (status !== 410 && (status !== 404 || isAppShell(textOfReply(reply)))) return undefined;
  const replies = [inputOf({ url, role: 'document' }, status, headers)];
  return { kind: 'gone', via: 'parse', url, status, inputs: { replies } };
}

/** Undefined unless the reply is a web page that the browser would just draw, in an encoding that it need not guess. */
export function htmlOf(reply: Reply): string | undefined {
  const { status, headers, body } = reply;
  const isPage =
    status === 200 && /^text\/html/i.test(headers['content-type'] ?? '') && body.length <= LONGEST_DOCUMENT;
  if (!isPage || headOf({ role: 'document' }, status, headers) !== '' || headers.link?.includes('stylesheet'))
    return undefined;
  return isAscii(body) || (/^utf-?8$/i.test(charsetOf(reply) ?? '') && isUtf8(body)) ? textOfReply(reply) : undefined;
}

/** A parsed page is made from its own document, and from all that its template's renders loaded. */
export function inputsOfParse(
  url: string,
  html: string,
  reply: Reply,
  { assets, shared, readHeaders }: Learned,
): Inputs {
  const document = inputOf({ url, role: 'document', readHeaders }, reply.status, reply.headers, html);
  const fromHere = (input: Input): Input =>
    input.headers?.referer ? { ...input, headers: { ...input.headers, referer: url } } : input;
  const { clockReads = [] } = shared;
  const namesTime = clockReads.length > 0 && namesRecentTime(html);
  return {
    ...shared,
    replies: [{ ...document, deadlines: deadlinesIn(html) }, ...[...assets.values()].map(fromHere)],
    clockReads: namesTime ? [...clockReads, url] : clockReads,
  };
}
