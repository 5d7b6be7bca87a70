import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { connect, isIP } from 'node:net';
import { dirname } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { verifyMailServer } from '../../deliver/notify/email.js';
import { describeFileError, FreshetError, messageOf } from '../../model/errors.js';
import { mailServerOf } from '../../model/mail.js';
import { withoutBrackets } from '../../network/addresses.js';
import { portOf } from '../../network/proxies.js';
import { writableFolderAt } from '../../store/files.js';
import { type Finding, fault, faultOf, inTime, ok, type Patience, skipped, warning } from './check.js';
import { CERTIFICATE_ADVICE, connectionFault } from './connection-fault.js';

// Each of these goes as far as it can without sending a message. `name` is the receiver's, which holds no secret.

/** Opens a connection, with TLS if the URL asks for it, and makes no request. Notifications use no proxy. */
export async function probeUrl(name: string, flag: string, url: URL, patience: Patience): Promise<Finding> {
  const host = withoutBrackets(url.hostname);
  const [to, isSecure] = [{ host, port: portOf(url) }, url.protocol === 'https:'];
  try {
    await inTime(patience, (signal) => {
      const socket = isSecure ? connectTls({ ...to, servername: isIP(host) ? '' : host }) : connect(to);
      signal.addEventListener('abort', () => socket.destroy());
      return once(socket, isSecure ? 'secureConnect' : 'connect');
    });
    return ok(`${name} takes connections.`);
  } catch (error) {
    return connectionFault(name, flag, error);
  }
}

export async function probeMailServer(smtp: string | undefined, patience: Patience): Promise<Finding> {
  let subject = 'The mail server';
  try {
    const server = mailServerOf(smtp);
    subject += ` ${server.host}:${server.port}`;
    await inTime(patience, (signal) => verifyMailServer(server, signal));
    return ok(`${subject} answers${server.user ? ', and does not refuse the user or password' : ''}.`);
  } catch (error) {
    if (error instanceof FreshetError) return faultOf(error, 'Correct that variable.');
    const reason = messageOf(error);
    if (/certificate/.test(reason)) return fault(`${subject} cannot be used: ${reason}.`, CERTIFICATE_ADVICE);
    const part = /user or password/.test(reason) ? 'user and password' : 'host, port and scheme (smtps for port 465)';
    return fault(`${subject} cannot be used: ${reason}.`, `Check the ${part} in --smtp or FRESHET_SMTP_URL.`);
  }
}

/** Has the shell parse the command and look its program up, and runs nothing of it. */
export async function probeCommand(name: string, line: string, patience: Patience): Promise<Finding> {
  if (process.platform === 'win32') return skipped(`${name} cannot be checked without running it.`);
  const passes = (...words: string[]): Promise<boolean> =>
    inTime(
      patience,
      (signal) => new Promise((resolve) => execFile('/bin/sh', words, { signal }, (error) => resolve(!error))),
    );
  if (!(await passes('-n', '-c', '--', line)))
    return fault(`${name} is not valid in /bin/sh.`, 'Check its quotes and brackets, and set it again.');
  // Only the shell could tell the program of a line that starts in another way.
  const program = /^\s*([\w./-]+)(?=\s*$|\s+[^\s(])/.exec(line)?.[1];
  if (program === undefined || (await passes('-c', 'command -v -- "$0"', program)))
    return ok(`${name} is valid; it was not run.`);
  // A run may start in another folder.
  const isRelative = program.indexOf('/') > 0;
  return (isRelative ? warning : fault)(
    `${name} starts with a program that is not found${isRelative ? ' from this folder' : ''}.`,
    'Install that program, or give its full path in --on-change.',
  );
}

export function probeFeed(path: string): Finding {
  const refused = (cause: string): Finding =>
    fault(`Cannot write the feed ${path}: ${cause}.`, 'Give --feed a file in a folder that this user can write to.');
  try {
    writableFolderAt(dirname(path));
    return statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? refused('it is a folder')
      : ok(`The feed ${path} can be written.`);
  } catch (error) {
    return refused(describeFileError(error));
  }
}
