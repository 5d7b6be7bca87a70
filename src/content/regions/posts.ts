import { groupBy } from '../../model/group-by.js';
import { shapeOf } from './likeness.js';
import { ancestry, holds, keptText, type Outline, ownSize, type Part, walkKept } from './outline.js';
import { boilerplate, isAppendix, isButton, isCallout, isDated, isOffer, type Layout } from './signals.js';
import { namesOf } from './vocabulary.js';

const POST_NAME = /^(post|message|msg|comment|reply|answer)\d*$/;
const MEMBER_NAME = /^(user|username|poster|member)$/;
const MEMBER_URL = /\/(members?|users?|u|profiles?|people)[/.?]|\/~|[?&;](action=profile|uid=)|-uid-/i;
/** These two read a wording, in which every number is a 0. */
const TALLY =
  /^\W*0k?\W*$|#0|\b(likes?|thanks|votes?|points?|repl(y|ies)|comments?|posts?|messages|reactions?)\b|[赞楼]|回复/i;
const RATING = /0 ?(\/|out of|of|von) ?0|0 stars?|★/i;
const LONGEST_DETAIL = 80;
const LONGEST_CARD = 400;
const SHORTEST_TITLE = 20;
const A_SENTENCE = 25;
/** A post names its author within this many elements. */
const POST_HEAD = 80;

/** One post of a discussion. */
interface Post {
  readonly part: Part;
  /** What the member wrote. */
  readonly messages: readonly Part[];
  /** Each piece of text that the forum put around it. */
  readonly details: readonly Part[];
  /** The posts that are nested in it. */
  readonly replies: readonly Part[];
}

/** In a discussion, keeps each post's author, date and message, and drops the ranks, counters and signatures around them. */
export function trimPosts({ outline, headline }: Layout): void {
  const named: Part[] = [];
  walkKept(outline.body, (part) => {
    if (!part.element.inline && namesOf(part.element, true).some((name) => POST_NAME.test(name))) named.push(part);
    return part.size > 0;
  });
  for (const group of groupBy(named, shapeOf).values()) {
    const posts = group.length > 1 && !group.some(holdsText) ? postsOf(group) : [];
    if (isDiscussion(posts, outline)) trim(posts, headline);
  }
}

/** Sentences stand directly in it, or in its paragraphs. */
function holdsText(part: Part): boolean {
  if (part.element.inline) return ownSize(part) >= 2 * A_SENTENCE && !part.inLink;
  const hasOwnText = part.tag !== 'p' && part.prose > 0 && ownSize(part) >= A_SENTENCE;
  return hasOwnText || part.children.some(({ tag, prose }) => tag === 'p' && prose > 0);
}

const isSignature = ({ element }: Part): boolean => namesOf(element, false).includes('signature');

/** A place that holds sentences in any post is the message in all of them, so a reply of one word is found too. */
function postsOf(group: readonly Part[]): Post[] {
  const members = new Set(group);
  const placeOf = (part: Part): string => `${shapeOf(part.parent as Part)}>${shapeOf(part)}`;
  const places = new Set<string>();
  for (const post of group)
    walkKept(post, (part) => {
      if (members.has(part) || isSignature(part)) return false;
      if (!holdsText(part)) return part.size > 0;
      places.add(placeOf(part));
      return false;
    });
  const posts = group.map((post): Post => {
    const [messages, details, replies]: [Part[], Part[], Part[]] = [[], [], []];
    walkKept(post, (part) => {
      if (members.has(part)) replies.push(part);
      else if (isSignature(part)) details.push(part);
      else if (places.has(placeOf(part))) messages.push(part);
      else if (ownSize(part) > 1 || part.size === 1 || part.tag === 'time') details.push(part);
      else return true;
      return false;
    });
    return { part: post, messages, details, replies };
  });
  return posts.filter(({ messages }) => messages.length > 0);
}

const marksMember = ({ element }: Part): boolean =>
  MEMBER_URL.test(element.attrs?.href ?? '') || namesOf(element, false).some((name) => MEMBER_NAME.test(name));

function isMember(detail: Part, post: Part): boolean {
  const around = ancestry(detail).filter(({ first, size }) => first > post.first && size < LONGEST_DETAIL);
  return detail.size > 1 && (around.some(marksMember) || detail.children.some(marksMember));
}

const isDate = (detail: Part): boolean => detail.size < LONGEST_DETAIL && isDated(detail);

/** Members sign and date their posts. A blog's front page does so too, but gives each a title of its own. */
function isDiscussion(posts: readonly Post[], { parts }: Outline): boolean {
  const signed = posts.filter(
    ({ part: { first, last }, details }) =>
      details.some(isDate) && parts.slice(first + 1, Math.min(last + 1, first + POST_HEAD)).some(marksMember),
  );
  if (signed.length < Math.max(2, posts.length / 2)) return false;
  const titles = posts.flatMap(({ part, details }) => {
    const title = details.find(
      (one) => one.size >= SHORTEST_TITLE && (one.inLink || one.heading) && !isDate(one) && !isMember(one, part),
    );
    return title ? [wordingOf(title).replace(/^re: /i, '')] : [];
  });
  return new Set(titles).size <= Math.max(1, posts.length / 2);
}

/** A detail's text, with every number alike. */
const wordingOf = (detail: Part): string => keptText(detail, 200).replace(/\d[\d,.]*/g, '0');

function trim(posts: readonly Post[], headline: Part | undefined): void {
  const wordings = posts.flatMap(({ details }) => [...new Set(details.map(wordingOf))]);
  const repeats = new Map(
    [...groupBy(wordings, (wording) => wording)].map(([wording, same]) => [wording, same.length]),
  );
  // A line that only some posts have, such as a state, tells those from the rest. So does a figure, unless it is a tally.
  const isFixture = (one: Part): boolean => {
    const wording = wordingOf(one);
    const count = repeats.get(wording) ?? 0;
    if (wording.includes('0')) return count > 1 && TALLY.test(wording);
    return count > (one.inLink || isButton(one) ? 1 : Math.max(1, (2 * posts.length) / 3));
  };
  for (const { part: post, messages, details, replies } of posts) {
    const start = (messages[0] as Part).first;
    const author = details.find((one) => isMember(one, post));
    const dates = details.filter(isDate);
    const date = dates.findLast(({ first }) => first < start) ?? dates.at(-1);
    const written = pathsTo([...messages, ...replies], post);
    const card = ancestry(author).findLast(
      (box) => box.first > post.first && box.size < LONGEST_CARD && !written.has(box),
    );
    const isInCard = (part: Part): boolean => card !== undefined && holds(card, part);
    const isWanted = (one: Part): boolean => {
      if (one === author || one === date || holds(one, headline)) return true;
      if (isSignature(one)) return false;
      if (one.size >= LONGEST_DETAIL || isOffer(one) || isCallout(one) || isAppendix(one)) return true;
      if (one.tag === 'pre' || one.tag === 'code' || RATING.test(wordingOf(one))) return true;
      return !isInCard(one) && (one.tag === 'p' || !isFixture(one));
    };
    const wanted = new Set([...messages, ...replies, ...details.filter(isWanted)]);
    const paths = pathsTo([...wanted], post);
    walkKept(post, (part) => {
      if (paths.has(part)) return !wanted.has(part);
      // Only whole lines go. Half a line would read as an edit when new markup brings the other half back.
      if (part.element.inline) return true;
      if (isSignature(part)) part.verdict = boilerplate("a member's signature");
      else if (isInCard(part)) part.verdict = boilerplate("a member's figures");
      else if (part.size > 0 && part.images === 0) part.verdict = boilerplate('repeats from post to post');
      return true;
    });
  }
}

/** Some parts of a post, and all the boxes around them there. */
function pathsTo(parts: readonly Part[], post: Part): Set<Part> {
  const paths = new Set([post]);
  for (const part of parts) for (let next = part; !paths.has(next); next = next.parent as Part) paths.add(next);
  return paths;
}
