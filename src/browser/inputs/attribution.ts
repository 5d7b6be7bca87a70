import { isElement } from '../../content/tree.js';
import { DAY } from '../../model/duration.js';
import type { Input, Inputs } from '../../model/inputs.js';
import type { Snapshot, SnapshotNode } from '../../model/snapshot.js';
import { tokensOf } from '../../model/text.js';
import { templateOf } from '../../site/endpoints.js';
import { timesAfter } from '../../site/times.js';
import type { StateReport } from '../in-page/track-state.js';
import type { LoggedReply } from './reply-log.js';
import { isTracker } from './trackers.js';

const AROUND_CONTENT = /^(a|nav|header|footer|aside)$/;
const FURNITURE = /^(nav|header|footer|aside)$/;
/** A page may call something new for this long. */
const RECENT = 31 * DAY;
/** A word that more replies hold is the site's, and tells of none of them. */
const MOST_HOLDERS = 2;

const tokenSets = new WeakMap<LoggedReply, Set<string>>();
const templates = new WeakMap<LoggedReply, string | undefined>();

/**
 * Picks what a page was made from, out of all that its tab has loaded since the app started.
 * A reply to an earlier route is left out only if it was that page's own, as this page has one of its own from the
 * same endpoint, and nothing on this page seems to come from it.
 */
export function inputsOf(
  url: string,
  { body }: Snapshot,
  log: { readonly replies: readonly LoggedReply[]; readonly unexplained: string | undefined },
  state: StateReport,
): Inputs {
  const own = log.replies.filter(({ askedOn }) => askedOn === url);
  const ownTemplates = new Set(own.flatMap((reply) => templateFor(reply) ?? []));
  const isAnothers = (reply: LoggedReply): boolean =>
    reply.askedOn !== url && reply.input.role !== 'document' && ownTemplates.has(templateFor(reply) as string);
  const others = log.replies.filter(isAnothers);
  const kept = new Set(log.replies.filter((reply) => !isAnothers(reply)));

  let loose: string[] = [];
  if (others.length > 0 || state.storedValues.length > 0) {
    const sources = [...kept].filter((reply) => reply.input.role !== 'code' || templateFor(reply)).map(tokensIn);
    loose = [...new Set(tokensOf(textsIn(body, AROUND_CONTENT).join(' ')))].filter(
      (token) => !sources.some((tokens) => tokens.has(token)),
    );
  }
  for (const token of loose) {
    const holders = others.filter((reply) => tokensIn(reply).has(token));
    if (holders.length <= MOST_HOLDERS) for (const holder of holders) kept.add(holder);
  }
  // A title in a link may be made of common words, and so is looked for whole.
  for (const phrase of others.length > 0 ? new Set(textsIn(body, FURNITURE).map((text) => text.trim())) : []) {
    const holds = ({ text }: LoggedReply): boolean => text.includes(`"${phrase}"`);
    const holders = phrase.length > 3 && phrase.length < 200 && !own.some(holds) ? others.filter(holds) : [];
    if (holders.length <= MOST_HOLDERS) for (const holder of holders) kept.add(holder);
  }
  const stored = new Set(state.storedValues.flatMap(tokensOf));
  const usesStorage = state.opensDatabase || loose.some((token) => stored.has(token));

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

function templateFor(reply: LoggedReply): string | undefined {
  if (!templates.has(reply)) templates.set(reply, templateOf(reply.input.url, reply.askedOn));
  return templates.get(reply);
}

function tokensIn(reply: LoggedReply): Set<string> {
  const tokens = tokenSets.get(reply) ?? new Set(tokensOf(reply.text));
  tokenSets.set(reply, tokens);
  return tokens;
}

function textsIn(node: SnapshotNode, skipped: RegExp): string[] {
  if (!isElement(node)) return [node];
  return node.hidden || skipped.test(node.tag) ? [] : (node.children ?? []).flatMap((child) => textsIn(child, skipped));
}
