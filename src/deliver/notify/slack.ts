import type { Clock } from '../../model/clock.js';
import { BREAK, compose, type Format } from './compose.js';
import { httpReceiver } from './post.js';
import type { Receiver } from './receiver.js';

/** Slack has no escape for its formatting marks, so characters that look the same stand in for them. */
const STAND_INS: Record<string, string> = { '*': '∗', _: 'ˍ', '~': '∼', '`': 'ˋ' };
/** Within a word, as in snake_case, only a backtick formats. */
const MARKS = /`|(?<![a-z\d])[*_~]|[*_~](?![a-z\d])/gi;

const MRKDWN: Format = {
  text: (text) =>
    text
      .replaceAll('&', '&amp;')
      .replaceAll('<', '&lt;')
      .replaceAll('>', '&gt;')
      .replace(/@|#(?=\p{L})|:(?=[a-z+-][\w+-]*:)/giu, `$&${BREAK}`)
      .replace(MARKS, (mark) => STAND_INS[mark] ?? mark),
  bold: (text) => `*${text}*`,
  link: (text, url) => `<${url.replaceAll('&', '&amp;')}|${text}>`,
  paragraph: (lines) => lines.join('\n'),
  details: 6,
  // Slack cuts a text of over 4,000 characters in two. The rest is room for the subject.
  bytes: 3700,
};

/** Posts the message as the `text` that Slack's incoming webhooks take, as do the services that imitate them. */
export function slack(address: string, clock: Clock): Receiver {
  return httpReceiver({ kind: 'slack', title: 'The Slack webhook', address }, clock, (message) => {
    const { subject, body, entries } = compose(message, MRKDWN);
    const text = entries > 1 ? `${MRKDWN.text(subject)}\n\n${body}` : body;
    return { body: JSON.stringify({ text, unfurl_links: false, unfurl_media: false }) };
  });
}
