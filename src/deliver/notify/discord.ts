import type { Clock } from '../../model/clock.js';
import { BREAK, compose, type Format } from './compose.js';
import { httpReceiver } from './post.js';
import type { Receiver } from './receiver.js';

const LONGEST_CONTENT = 2000;

const MARKDOWN: Format = {
  // Some readers undo the escapes within a link's text, so a "](" is broken as well.
  text: (text) => text.replace(/[\\*_~`|<>[\]]|^[#+-]/g, '\\$&').replace(/@|\](?=\()/g, `$&${BREAK}`),
  bold: (text) => `**${text}**`,
  // The angle brackets keep Discord from adding a preview.
  link: (text, url) => `[${text}](<${url}>)`,
  paragraph: (lines) => lines.join('\n'),
  details: 6,
  // The limit of an embed's description.
  bytes: 4096,
};

/** Posts one short entry as the message's content, and anything longer as an embed under its subject. */
export function discord(address: string, clock: Clock): Receiver {
  return httpReceiver({ kind: 'discord', title: 'The Discord webhook', address }, clock, (message) => {
    const { subject, body, entries } = compose(message, MARKDOWN);
    const shown =
      entries === 1 && body.length <= LONGEST_CONTENT
        ? { content: body }
        : { content: MARKDOWN.text(subject), embeds: [{ description: body }] };
    return { body: JSON.stringify({ ...shown, allowed_mentions: { parse: [] } }) };
  });
}
