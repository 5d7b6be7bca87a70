import type { PageId } from '../model/page.js';
import { Column } from './column.js';
import { PageNames } from './page-names.js';
import { FIRST, RankedQueue } from './ranked-queue.js';
import { Relevance } from './relevance.js';
import type { BuiltInStrategy, OutLink, Score, StrategyContext, Tuning } from './strategy.js';
import { wordsInUrl } from './terms.js';

/** Each is below 1, so that the other signs still order the pages that one sign is sure of. */
const TRUST_IN_NAME = 0.9;
const TRUST_IN_LINK_WORD = 0.3;
const TRUST_IN_LINKING_PAGE = 0.8;
/** Small, so that it only orders pages with no other sign. Much-linked pages are the quickest way to an unfound topic. */
const TRUST_IN_POPULARITY = 0.001;
/** A page with this many links has one vote for each; a page with more has less. */
const LINKS_PER_FULL_VOTE = 20;
/** Each page starts with this many votes against it, so that one link proves little. */
const PRIOR_VOTES = 2;
/** A hub is judged as if it had this many more links, all off the topic. */
const PRIOR_LINKS = 2;
/** A page is a perfect hub when this share of its links are named for the topic. */
const FULL_HUB_SHARE = 1 / 3;
/** The parts of its own score and of its links' worth that an off-topic page passes on. With less than all, a trail fades. */
const PART_KEPT = 0.1;
const PART_OF_LINKS = 0.3;
const OFF_TOPIC_PAGES_IN_A_ROW = 2;

/**
 * Best first, by a page's names and by the promise of the pages that link to it. Their promise is averaged, not summed,
 * because a page that everything links to is on no topic. A visited page's promise is its relevance or, off the topic,
 * its worth as a hub and part of its own score, so that a trail fades over a few steps.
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

  const inherited = (page: PageId): number => votesFor.get(page) / (votes.get(page) + PRIOR_VOTES);
  const byName = (page: PageId): number => TRUST_IN_NAME * names.matchOf(page);
  const byLinkWords = (page: PageId): number => TRUST_IN_LINK_WORD * names.recordOf(page);
  const byLinkingPages = (page: PageId): number => TRUST_IN_LINKING_PAGE * inherited(page);
  const byPopularity = (page: PageId): number => TRUST_IN_POPULARITY * Math.log1p(votes.get(page));
  /** The chance that at least one of the signs is right. */
  const chanceOf = (page: PageId): number =>
    1 - (1 - byName(page)) * (1 - names.keywordOf(page)) * (1 - byLinkWords(page)) * (1 - byLinkingPages(page));
  const scoreOf = (page: PageId): number => 1 - (1 - chanceOf(page)) * (1 - byPopularity(page));
  const nameByUrl = (page: PageId): void => {
    if (!queue.knows(page)) names.add(page, wordsInUrl(urlOf(page)));
  };
  /**
   * A page is a hub, whatever its own text, if it links to what is named for the topic, to what proved to be on it,
   * or to what other promising pages link to. A link counts for less the more pages have it, as a menu's links do.
   */
  const hubScore = (links: readonly OutLink[]): number => {
    let [named, worth, weights] = [0, 0, PRIOR_LINKS];
    for (const { page } of links) {
      const weight = 1 / Math.sqrt(1 + votes.get(page));
      named += names.matchOf(page);
      worth += weight * (inherited(page) + promise.get(page));
      weights += weight;
    }
    return named / (FULL_HUB_SHARE * (links.length + PRIOR_LINKS)) + (PART_OF_LINKS * worth) / weights;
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
      promise.set(page, Math.min(Math.max(own, PART_KEPT * chanceOf(page) + hubScore(links)), 1));
      if (content !== '') names.learn(page, promise.get(page));

      const vote = Math.sqrt(LINKS_PER_FULL_VOTE / links.length);
      // A redirect has no text, and is no step.
      const detour = own >= (tuning.minRelevance ?? 0) ? 1 : detours.get(page) + Number(content !== '');
      for (const { page: target } of links) {
        detours.set(target, queue.knows(target) ? Math.min(detours.get(target), detour) : detour);
        votes.add(target, vote);
        votesFor.add(target, vote * promise.get(page));
        if (!queue.hasLeft(target)) queue.offer(target, scoreOf(target));
      }
      if (hasNewKeywords) queue.rerank(scoreOf);
    },
    next: (isReady) => queue.take(isReady),
    explain: (page): Score => ({
      value: scoreOf(page),
      meaning: 'how likely its links make it to be on the topic, from 0 to 1',
      parts: [
        { value: byName(page), reason: "the topic's words in its URL or link text" },
        { value: names.keywordOf(page), reason: 'learned words in its URL or link text' },
        { value: byLinkWords(page), reason: 'words in its URL or link text that have led to the topic before' },
        { value: byLinkingPages(page), reason: 'the relevance of the pages that link to it' },
        { value: byPopularity(page), reason: 'how many pages link to it' },
      ],
    }),
    focus: {
      learnExample: (text) => relevance.learnExample(text),
      relevanceOf: (text) => relevance.ofPage(text),
      isTooFar: (page) => detours.get(page) > OFF_TOPIC_PAGES_IN_A_ROW + 1 && names.matchOf(page) === 0,
    },
  };
}
