import type { Clock } from '../../model/clock.js';
import { compose, plainText } from './compose.js';
import { httpReceiver } from './post.js';
import type { Receiver } from './receiver.js';

/** ntfy turns a body of 4,096 bytes or more into an attachment. */
const FORMAT = plainText(4, 4000);

/** Publishes plain text to a topic. A tap on the notification of one entry opens its page. */
export function ntfy(address: string, clock: Clock): Receiver {
  return httpReceiver({ kind: 'ntfy', title: 'The ntfy topic', address }, clock, (message) => {
    const { subject, body, url } = compose(message, FORMAT);
    const headers = {
      'content-type': 'text/plain; charset=utf-8',
      title: encoded(subject),
      ...(url && { click: url }),
    };
    return { body, headers };
  });
}

/** ntfy decodes RFC 2047 in headers, so a text that only looks encoded must be encoded too. */
function encoded(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=` : text;
}
