import { Socket } from 'node:net';
import type { NodemailerError, SendMailOptions, SMTPTransportOptions } from 'nodemailer';
import { clipped } from '../../model/clipped.js';
import { hashOf } from '../../model/hash.js';
import { LIMITS } from '../../model/limits.js';
import { type Mailbox, type MailServer, mailServerOf, readMailbox } from '../../model/mail.js';
import type { Message } from '../../model/messages.js';
import { escaped } from '../markup.js';
import { BREAK, compose, type Format, plainText } from './compose.js';
import { type Receiver, Refusal } from './receiver.js';

const DETAILS = 20;
/** Gmail hides what is past about 100 KB of HTML. */
const BYTES = 90_000;

const TEXT = plainText(DETAILS, BYTES);
const HTML: Format = {
  text: escaped,
  bold: (text) => `<strong>${text}</strong>`,
  link: (text, url) => `<a href="${escaped(url)}">${text}</a>`,
  paragraph: (lines) => `<p dir="auto">${lines.join('<br>\n')}</p>`,
  details: DETAILS,
  bytes: BYTES,
};

/** Takes checked addresses. Each is a receiver of its own, so that one full mailbox holds up nobody else. */
export function email(address: string, sender: string | undefined, smtp: string | undefined): Receiver {
  const to = readMailbox(address) as Mailbox;
  const send = async (message: Message, signal: AbortSignal): Promise<string> => {
    const server = mailServerOf(smtp);
    const from = readMailbox(sender ?? server.user) ?? { name: '', address: to.address };
    const { createTransport } = await import('nodemailer');
    try {
      const mail = { ...mailOf(message, { ...from, name: from.name || 'freshet' }, to), signal };
      return `SMTP ${answerOf((await createTransport(optionsOf(server)).sendMail(mail)).response, server)}`;
    } catch (error) {
      throw signal.aborted ? new Error('it gave no answer in time') : refusalOf(error as NodemailerError, server);
    }
  };
  return { kind: 'email', address, name: `The e-mail to ${to.address}`, timeout: LIMITS.emailMilliseconds, send };
}

/** Connects and signs in as sending does, and then leaves. Rejects with a `Refusal`. */
export async function verifyMailServer(server: MailServer, signal: AbortSignal): Promise<void> {
  const { createTransport } = await import('nodemailer');
  signal.throwIfAborted();
  // `verify` takes no signal, so it is given a socket that can be closed under it.
  const socket = new Socket();
  signal.addEventListener('abort', () => socket.on('error', () => {}).destroy(new Error('it gave no answer in time')));
  await createTransport({ ...optionsOf(server), socket })
    .verify()
    .catch((error: NodemailerError) => Promise.reject(refusalOf(error, server)));
}

function mailOf(message: Message, from: Mailbox, to: Mailbox): SendMailOptions {
  const { subject, body } = compose(message, TEXT);
  const ids = message.type === 'digest' ? message.changes.map(({ id }) => id) : [message.id];
  return {
    from,
    to,
    // A mail program would decode a subject that looks like RFC 2047.
    subject: subject.replaceAll('=?', `=${BREAK}?`),
    text: `${body}\n`,
    html: `<!doctype html>\n<html><body style="font-family: sans-serif; line-height: 1.5">\n${compose(message, HTML).body}\n</body></html>\n`,
    // The same at every try, so that a mailbox can tell a repeat.
    messageId: `<${hashOf(`${to.address} ${ids}`)}@${from.address.split('@')[1]}>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}

function optionsOf({ host, port, tls, checksCertificate, user, password }: MailServer): SMTPTransportOptions {
  return {
    host,
    port,
    secure: tls === 'implicit',
    requireTLS: tls === 'required',
    ignoreTLS: tls === 'none',
    tls: { rejectUnauthorized: checksCertificate },
    ...(user && { auth: { user, pass: password } }),
  };
}

function refusalOf(
  { code, command, message, response, responseCode = 0 }: NodemailerError,
  server: MailServer,
): Refusal {
  // The answer to a sign-in may quote what was sent.
  if (code === 'EAUTH') return new Refusal(`${server.host} refused the user or password`, 'receiver');
  if (message.includes('ECONNREFUSED')) return new Refusal(`${server.host} refused the connection`, 'receiver');
  const reason = response ? `SMTP ${answerOf(response, server)}` : answerOf(message, server);
  // Until the content is sent, a refusal is about the sender or the recipient, and would meet any message.
  if (code === 'EMESSAGE' && responseCode >= 500) return new Refusal(reason, 'message');
  return new Refusal(reason, responseCode === 552 && command === 'MAIL FROM' ? 'message' : 'receiver');
}

function answerOf(text: string, { password }: MailServer): string {
  return clipped(password ? text.replaceAll(password, '(hidden)') : text, 200).replace(/\.$/, '');
}
