import { type Access, hasCutPassword, userAndPassword } from './access.js';
import { FreshetError } from './errors.js';

export interface Mailbox {
  readonly name: string;
  readonly address: string;
}

export interface MailServer {
  readonly host: string;
  readonly port: number;
  /**
   * - `implicit`: TLS from the first byte.
   * - `required`, `offered`: STARTTLS, always or if the server has it.
   */
  readonly tls: 'implicit' | 'required' | 'offered' | 'none';
  readonly checksCertificate: boolean;
  readonly user: string;
  readonly password: string;
}

export const SMTP_FORM = 'an smtp or smtps URL, such as smtps://user:password@mail.example.com';

const ADDRESS = /^[^\s\p{C}@<>()[\],;:"\\]{1,64}@[\p{L}\p{N}][\p{L}\p{N}.-]{0,252}$/u;
const LOOPBACK = /^(localhost|127(\.\d+){3}|::1)$/i;

/** Reads `ann@example.com` or `Ann <ann@example.com>`. Undefined for anything else, such as a list. */
export function readMailbox(typed: string): Mailbox | undefined {
  const [, name = '', address = typed.trim()] = /^([^<>\p{Cc}]{0,200})<([^<>]+)>$/u.exec(typed.trim()) ?? [];
  return ADDRESS.test(address) ? { name: name.trim().replace(/^"(.*)"$/, '$1'), address } : undefined;
}

/** Undefined unless it is a mail server's URL. The options in its query are spelt as nodemailer spells them. */
export function readSmtp(typed: string): MailServer | undefined {
  const url = URL.parse(typed);
  if (!url?.hostname || !/^smtps?:$/.test(url.protocol) || hasCutPassword(url)) return undefined;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const [user, password] = userAndPassword(url);
  const [isImplicit, isLocal] = [url.protocol === 'smtps:', LOOPBACK.test(host)];
  const has = (name: string, value: boolean): boolean => url.searchParams.get(name) === String(value);
  const upgrade = has('requireTLS', true) || (password && !isLocal) ? 'required' : 'offered';
  const tls = isImplicit ? 'implicit' : has('ignoreTLS', true) ? 'none' : upgrade;
  // A mail server on this machine seldom has a certificate for "localhost", and nobody can listen in.
  const checksCertificate = !has('tls.rejectUnauthorized', false) && !(isLocal && tls === 'offered');
  return { host, port: Number(url.port) || (isImplicit ? 465 : 587), tls, checksCertificate, user, password };
}

/** A watch's own mail server, or else the environment's. */
export function smtpOf({ smtp }: Pick<Access, 'smtp'>): string | undefined {
  return smtp ?? (process.env.FRESHET_SMTP_URL || undefined);
}

/** Takes what `smtpOf` gives. A stored URL has been checked, so only the environment's can be malformed. */
export function mailServerOf(smtp: string | undefined): MailServer {
  const server = smtp === undefined ? undefined : readSmtp(smtp);
  if (server) return server;
  throw new FreshetError(
    'usage',
    smtp === undefined
      ? '--email needs a mail server; give --smtp, or set FRESHET_SMTP_URL.'
      : `FRESHET_SMTP_URL must be ${SMTP_FORM}.`,
  );
}
