import { isElement } from '../../content/tree.js';
import { DAY } from '../../model/duration.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Snapshot, SnapshotNode } from '../../model/snapshot.js';
import { tokensOf } from '../../model/text.js';
import { timesAfter } from '../../site/times.js';
import type { StateReport } from '../in-page/track-state.js';
import type { LoggedReply } from './reply-log.js';
import { isTracker } from './trackers.js';

const AROUND_CONTENT = /^(a|nav|header|footer|aside)$/;
const BOILERPLATE = /^(nav|header|footer|aside)$/;
/** A page may label an item "new" for this long after its date. */
const RECENT = 31 * DAY;
/** A word that is in more replies than this is common to the site, and points to none of them. */
const MAX_HOLDERS = 2;

/**
 * Picks a page's inputs from all that its tab has loaded since the app started. A reply to an earlier route is left out
 * only if this page has its own reply from the same endpoint, and none of this page's text seems to come from the earlier one.
 */
export function inputsOf(
  url: string,
  { body }: Snapshot,
  log: { readonly replies: readonly LoggedReply[]; readonly unexplained: string | undefined },
  state: StateReport,
): Inputs {
  const own = log.replies.filter(({ pageUrl }) => pageUrl === url);
  const ownTemplates = new Set(own.flatMap((reply) => reply.template ?? []));
  const isOtherPages = (reply: LoggedReply): boolean =>
    reply.pageUrl !== url && reply.input.role !== 'document' && ownTemplates.has(reply.template as string);
  const others = log.replies.filter(isOtherPages);
  const kept = new Set(log.replies.filter((reply) => !isOtherPages(reply)));

  let unsourced: string[] = [];
  if (others.length > 0 || state.storedValues.length > 0) {
    const sources = [...kept].filter((reply) => reply.input.role !== 'code' || reply.template).map(tokensIn);
    unsourced = [...new Set(tokensOf(textsIn(body, AROUND_CONTENT).join(' ')))].filter(
      (token) => !sources.some((tokens) => tokens.has(token)),
    );
  }
  for (const token of unsourced) {
    const holders = others.filter((reply) => tokensIn(reply).has(token));
    if (holders.length <= MAX_HOLDERS) for (const holder of holders) kept.add(holder);
  }
  // A title in a link may be made of common words, and so is looked for whole.
  for (const phrase of others.length > 0 ? new Set(textsIn(body, BOILERPLATE).map((text) => text.trim())) : []) {
    const holds = ({ text }: LoggedReply): boolean => text.includes(`"${phrase}"`);
    const holders = phrase.length > 3 && phrase.length < 200 && !own.some(holds) ? others.filter(holds) : [];
    if (holders.length <= MAX_HOLDERS) for (const holder of holders) kept.add(holder);
  }
  const stored = new Set(state.storedValues.flatMap(tokensOf));
  const usesStorage = state.opensDatabase || unsourced.some((token) => stored.has(token));

  const clockReads = state.clockReads.filter((place) => !isTracker(place));
  // The same code may look at the clock on every page, and find a deadline only in this one's data.
  const data = own.flatMap(({ input, text }) => (input.role === 'code' ? [] : text)).join(' ');
  if (clockReads.length > 0 && timesAfter(Date.now() - RECENT, data).length > 0) clockReads.push(url);
  return {
    replies: distinct([...kept].map(({ input }) => input)),
    unexplained: log.unexplained ?? (usesStorage ? "draws on the browser's storage" : undefined),
    clockReads,
    hasRouter: state.hasRouter,
  };
}

export function distinct(inputs: readonly Input[]): Input[] {
  return [...new Map(inputs.map((input) => [`${input.url} ${input.status} ${input.hash}`, input])).values()];
}

function tokensIn(reply: LoggedReply): Set<string> {
  reply.tokens ??= new Set(tokensOf(reply.text));
  return reply.tokens;
}

function textsIn(node: SnapshotNode, skipped: RegExp): string[] {
  if (!isElement(node)) return [node];
  return node.hidden || skipped.test(node.tag) ? [] : (node.children ?? []).flatMap((child) => textsIn(child, skipped));
}
