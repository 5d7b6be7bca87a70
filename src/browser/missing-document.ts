import { isElement } from '../content/tree.js';
import { within } from '../model/deadline.js';
import type { Snapshot, SnapshotNode } from '../model/snapshot.js';
import { tokensOf } from '../model/text.js';
import { isAppShell, LONGEST_SHELL, wordsOfShell } from '../site/app-shell.js';
import type { Headers } from '../site/fingerprint.js';
import type { Cdp } from './cdp.js';

/** The body of an error may never end. */
const BODY_TIMEOUT = 5000;

/** An app's shell that came with status 404. */
export interface MissingDocument {
  readonly url: string;
  readonly shell: string;
}

/** The body of a paused reply, if it is an app's shell. */
export async function shellIn(cdp: Cdp, requestId: string, headers: Headers): Promise<string | undefined> {
  if (!/html/i.test(headers['content-type'] ?? '') || Number(headers['content-length']) > LONGEST_SHELL)
    return undefined;
  const reply = await within(BODY_TIMEOUT, cdp.send('Fetch.getResponseBody', { requestId })).catch(() => undefined);
  const html = reply ? Buffer.from(reply.body, reply.base64Encoded ? 'base64' : 'utf8').toString() : '';
  return isAppShell(html) ? html : undefined;
}

/** Whether scripts have drawn any word that the shell does not show by itself, or have failed to get their data. */
export function isDrawnByApp({ shell }: MissingDocument, { body, failedInputs }: Snapshot): boolean {
  const served = new Set(wordsOfShell(shell));
  const hasNewWord = (node: SnapshotNode): boolean =>
    isElement(node)
      ? !node.hidden && !/^(nav|header|footer|svg)$/.test(node.tag) && (node.children ?? []).some(hasNewWord)
      : tokensOf(node).some((word) => !served.has(word));
  return failedInputs.length > 0 || hasNewWord(body);
}
