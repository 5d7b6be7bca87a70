import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { PageNames } from './page-names.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import { Relevance } from './relevance.js';
import type { BuiltInStrategy, OutLink, Score, StrategyContext, Tuning } from './strategy.js';
import { wordsInUrl } from './terms.js';

/** Below 1, so that the other signs still order the pages whose names all match. */
const TRUST_IN_NAME = 0.9;
const TRUST_IN_LINKING_PAGE = 0.8;
/** A page with this many links has one vote for each; a page with more has less. */
const LINKS_PER_FULL_VOTE = 10;
/** Each page starts with this many votes against it, so that one faint link proves little. */
const PRIOR_VOTES = 0.3;
/** A page is a perfect hub when this share of its links are on the topic. */
const FULL_HUB_SHARE = 1 / 3;
/** The part of an off-topic page's promise that comes from its own score; the rest is its hub score. */
const PART_KEPT = 0.25;
const OFF_TOPIC_PAGES_IN_A_ROW = 2;

/**
 * Best first, by a page's names and by the promise of the pages that link to it. Their promise is averaged, not summed,
 * because a page that everything links to is on no topic. A visited page's promise is its relevance or, off the topic,
 * part of its own score, so that a trail fades over a few steps.
 */
export function topic({ hostOf, urlOf, textOf }: StrategyContext, tuning: Tuning = {}): BuiltInStrategy {
  const queue = new RankedQueue(hostOf);
  const relevance = new Relevance(tuning.topic ?? '');
  const names = new PageNames(relevance);
  const promise = new Column();
  const votesFor = new Column();
  const votes = new Column();
  /** The fewest off-topic pages in a row on a way to each page, plus one; zero for a page that needs no link. */
  const detours = Column.ofIntegers();

  const inherited = (page: PageId): number =>
    (TRUST_IN_LINKING_PAGE * votesFor.get(page)) / (votes.get(page) + PRIOR_VOTES);
  /** The chance that at least one of the three signs is right. */
  const scoreOf = (page: PageId): number =>
    1 - (1 - TRUST_IN_NAME * names.matchOf(page)) * (1 - names.keywordOf(page)) * (1 - inherited(page));
  const nameByUrl = (page: PageId): void => {
    if (!queue.knows(page)) names.add(page, wordsInUrl(urlOf(page)));
  };
  /** A page that links to much on the topic is a hub, whatever its own text. */
  const hubScore = (links: readonly OutLink[]): number => {
    const worth = links.reduce((sum, { page }) => sum + (promise.get(page) || names.matchOf(page)), 0);
    return Math.min(worth / (FULL_HUB_SHARE * (links.length + 2)), 1);
  };

  return {
    state: { queue, relevance, names, promise, votesFor, votes, detours },
    queue,
    seeded(page): void {
      nameByUrl(page);
      queue.offer(page, FIRST);
    },
    swept(page): void {
      nameByUrl(page);
      detours.set(page, 0);
      queue.offer(page, scoreOf(page));
    },
    visited(page, links): void {
      nameByUrl(page);
      queue.remove(page);
      const content = textOf(page);
      const { relevance: own, hasNewKeywords } = relevance.learnPage(content);
      const queued = links.filter((link) => !queue.hasLeft(link.page));
      for (const { page: target, text } of queued) {
        names.add(target, text);
        nameByUrl(target);
      }
      promise.set(page, Math.max(own, PART_KEPT * scoreOf(page) + (1 - PART_KEPT) * hubScore(links)));

      const vote = LINKS_PER_FULL_VOTE / links.length;
      // A redirect has no text, and is no step.
      const detour = own >= (tuning.minRelevance ?? 0) ? 1 : detours.get(page) + Number(content !== '');
      for (const { page: target } of links) {
        detours.set(target, queue.knows(target) ? Math.min(detours.get(target), detour) : detour);
        if (queue.hasLeft(target)) continue;
        votes.add(target, vote);
        votesFor.add(target, vote * promise.get(page));
        queue.offer(target, scoreOf(target));
      }
      if (hasNewKeywords) queue.rerank(scoreOf);
    },
    next: (isReady) => queue.take(isReady),
    explain: (page): Score => ({
      value: scoreOf(page),
      meaning: 'how likely its links make it to be on the topic, from 0 to 1',
      parts: [
        { value: TRUST_IN_NAME * names.matchOf(page), reason: "the topic's words in its URL or link text" },
        { value: names.keywordOf(page), reason: 'learned words in its URL or link text' },
        { value: inherited(page), reason: 'the relevance of the pages that link to it' },
      ],
    }),
    focus: {
      learnExample: (text) => relevance.learnExample(text),
      relevanceOf: (text) => relevance.ofPage(text),
      isTooFar: (page) => detours.get(page) > OFF_TOPIC_PAGES_IN_A_ROW + 1 && names.matchOf(page) === 0,
    },
  };
}
