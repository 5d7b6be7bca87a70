import { isElement } from '../../content/tree.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Snapshot, SnapshotNode } from '../../model/snapshot.js';
import { tokensOf } from '../../model/text.js';
import { siteOf } from '../../model/url.js';
import { formOf } from '../../site/cuts.js';
import { templateOf } from '../../site/endpoints.js';
import { namesRecentTime } from '../../site/times.js';
import type { StateReport } from '../in-page/track-state.js';
import type { LoggedReply } from './logged-reply.js';
import type { Log } from './reply-log.js';
import { isTracker } from './trackers.js';

const AROUND_CONTENT = /^(a|nav|header|footer|aside)$/;
const BOILERPLATE = /^(nav|header|footer|aside)$/;
/** A word that is in more replies than this is common to the site, and points to none of them. */
const MAX_HOLDERS = 2;

/** `sharesState` is true if the tab's cookies and storage may hold what other pages wrote. */
export function inputsOf(
  url: string,
  { body }: Snapshot,
  log: Log,
  state: StateReport | null,
  sharesState: boolean,
): Inputs {
  if (!state) return { replies: [], unexplained: 'hides what its scripts read' };
  const { kept, unsourced } = repliesFor(url, body, log.replies);
  const stored = new Set(sharesState ? state.storedValues.flatMap(tokensOf) : []);
  const usesStorage =
    sharesState && (state.opensDatabase || (stored.size > 0 && unsourced().some((token) => stored.has(token))));
  // The requests of another site's frame, or of a sandboxed one, are not seen.
  const isUnseen = (origin: string): boolean =>
    !origin.startsWith('http') || (!isTracker(`${origin}/`) && siteOf(origin) !== siteOf(url));
  const getsMessages = state.messagesFrom.some(isUnseen);

  const clockReads = state.clockReads.filter((place) => !isTracker(place));
  // The same code may look at the clock on every page, and find a deadline only in this one's data.
  for (const { request, pageUrl, template, text } of clockReads.length > 0 ? kept : []) {
    const place = template || request.role === 'document' ? url : request.url;
    if (pageUrl === url && request.role !== 'code' && !clockReads.includes(place) && namesRecentTime(text))
      clockReads.push(place);
  }

  const isShown = shownIn(body);
  const inputs = kept.map((reply) => reply.asInput(state));
  return {
    replies: distinct(inputs).map((input) =>
      input.leaves?.values.every(isShown) ? { ...input, isAside: true } : input,
    ),
    unexplained:
      log.unexplained ??
      (usesStorage ? "draws on the browser's storage" : undefined) ??
      (state.sharesWorker ? 'runs a shared worker' : undefined) ??
      (getsMessages ? 'gets messages from a frame whose requests cannot be seen' : undefined),
    clockReads,
    cookieWrites: state.cookieWrites.length > 0 ? state.cookieWrites : undefined,
    setsCookies: log.setsCookies || undefined,
    hasRouter: state.hasRouter,
  };
}

/**
 * Picks a page's inputs from all that its tab has loaded since the app started. A prefetch for another page is left out,
 * and so is a reply to an earlier route if this page has its own from the same endpoint. Either is kept after all if some
 * of this page's text seems to come from it. `unsourced` gives the words of the page that no other kept reply holds.
 */
function repliesFor(
  url: string,
  body: SnapshotNode,
  replies: readonly LoggedReply[],
): { kept: LoggedReply[]; unsourced(): string[] } {
  const isOwn = (reply: LoggedReply): boolean =>
    reply.isPrefetch ? reply.pageUrl !== url && templateOf(reply.request, url) !== undefined : reply.pageUrl === url;
  const own = new Set(replies.filter(isOwn));
  const ownTemplates = new Set([...own].flatMap((reply) => templateOf(reply.request, url) ?? []));
  const isOtherPages = (reply: LoggedReply): boolean =>
    !own.has(reply) &&
    (reply.isPrefetch || (reply.request.role !== 'document' && ownTemplates.has(reply.template as string)));
  const others = replies.filter(isOtherPages);
  const kept = new Set(replies.filter((reply) => !isOtherPages(reply)));
  const sources = [...kept].filter((reply) => reply.request.role !== 'code' || reply.template);
  const unsourced = (): string[] =>
    [...new Set(tokensOf(textsIn(body, AROUND_CONTENT).join(' ')))].filter(
      (token) => !sources.some(({ tokens }) => tokens.has(token)),
    );
  const keep = (holders: readonly LoggedReply[]): void => {
    if (holders.length <= MAX_HOLDERS) for (const holder of holders) kept.add(holder);
  };

  if (others.length > 0) {
    for (const token of unsourced()) keep(others.filter(({ tokens }) => tokens.has(token)));
    // A title in a link may be made of common words, and so is looked for whole.
    for (const phrase of new Set(textsIn(body, BOILERPLATE).map((text) => text.trim()))) {
      const holds = ({ shortText }: LoggedReply): boolean => shortText.includes(`"${phrase}"`);
      const isOwnText = (reply: LoggedReply): boolean =>
        holds(reply) || (reply.request.role === 'document' && reply.text.includes(`>${phrase}<`));
      if (phrase.length > 3 && phrase.length < 200 && ![...own].some(isOwnText)) keep(others.filter(holds));
    }
  }
  return { kept: replies.filter((reply) => kept.has(reply)), unsourced };
}

function distinct(inputs: readonly Input[]): Input[] {
  return [
    ...new Map(inputs.map((input) => [`${input.url} ${input.body} ${input.status} ${input.hash}`, input])).values(),
  ];
}

/** Returns a test of whether a reply's value is a whole text or attribute of the page. A token says nothing, and passes. */
function shownIn(body: SnapshotNode): (value: string) => boolean {
  let shown: Set<string> | undefined;
  const valuesIn = (node: SnapshotNode): string[] =>
    isElement(node) ? [...Object.values(node.attrs ?? {}), ...(node.children ?? []).flatMap(valuesIn)] : [node.trim()];
  return (value) => {
    const form = formOf(value);
    if (form !== 'text') return form === 'token';
    if (value.length <= 5 || value.trim().includes('\n')) return false;
    shown ??= new Set(valuesIn(body));
    return shown.has(value.trim());
  };
}

function textsIn(node: SnapshotNode, skipped: RegExp): string[] {
  if (!isElement(node)) return [node];
  return node.hidden || skipped.test(node.tag) ? [] : (node.children ?? []).flatMap((child) => textsIn(child, skipped));
}
