import { groupBy, shapeOf } from './likeness.js';
import { ancestry, holds, holdsOneLine, keptText, type Outline, ownSize, type Part, walkKept } from './outline.js';
import { boilerplate, isAppendix, isCallout, isDated, isOffer, type Layout } from './signals.js';
import { namesOf } from './vocabulary.js';

const POST_NAME = /^(post|message|msg|comment|reply|answer)\d*$/;
const MEMBER_NAME = /^(user|username|poster|member)$/;
const MEMBER_URL = /\/(members?|users?|u|profiles?|people)[/.?]|\/~|[?&;](action=profile|uid=)|-uid-/i;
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
}

/** In a discussion, keeps each post's author, date and message, and drops the ranks, counters and signatures around them. */
export function trimPosts({ outline, headline }: Layout): void {
  const named: Part[] = [];
  walkKept(outline.body, (part) => {
    if (!part.element.inline && namesOf(part.element, true).some((name) => POST_NAME.test(name))) named.push(part);
    return part.size > 0;
  });
  for (const group of groupBy(named, shapeOf)) {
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
  const walk = (post: Part, visit: (part: Part) => boolean): void =>
    walkKept(post, (part) => part.size > 0 && !members.has(part) && visit(part));
  const places = new Set<string>();
  for (const post of group)
    walk(post, (part) => {
      if (isSignature(part)) return false;
      if (!holdsText(part)) return true;
      places.add(placeOf(part));
      return false;
    });
  const posts = group.map((post): Post => {
    const [messages, details]: [Part[], Part[]] = [[], []];
    walk(post, (part) => {
      if (isSignature(part)) details.push(part);
      else if (places.has(placeOf(part))) messages.push(part);
      else if (ownSize(part) > 1 || part.size === 1 || part.tag === 'time') details.push(part);
      else return true;
      return false;
    });
    return { part: post, messages, details };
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
  const repeated = new Set(groupBy(wordings, (wording) => wording).flatMap((same) => same.slice(1, 2)));
  for (const { part, messages, details } of posts) {
    const start = (messages[0] as Part).first;
    const author = details.find((one) => isMember(one, part));
    const dates = details.filter(isDate);
    const date = dates.findLast(({ first }) => first < start) ?? dates.at(-1);
    const card = ancestry(author).findLast(
      (box) => box.first > part.first && box.size < LONGEST_CARD && !messages.some((message) => holds(box, message)),
    );
    const reasonAgainst = (one: Part): string | undefined => {
      if (one === author || one === date || holds(one, headline)) return undefined;
      if (isSignature(one)) return "a member's signature";
      if (one.size >= LONGEST_DETAIL || isOffer(one) || isCallout(one) || isAppendix(one)) return undefined;
      if (card && holds(card, one)) return "a member's figures";
      return one.tag !== 'p' && repeated.has(wordingOf(one)) ? 'repeats from post to post' : undefined;
    };
    // Only whole lines go. Half a line would read as an edit when new markup brings the other half back.
    for (const line of groupBy(details, (one) => `${lineOf(one).first}`)) {
      const reasons = line.map(reasonAgainst);
      const block = lineOf(line[0] as Part);
      if (reasons.includes(undefined) || messages.some((message) => lineOf(message) === block)) continue;
      for (const one of holdsOneLine(block) && block.images === 0 ? [block] : line)
        one.verdict = boilerplate(reasons[0] as string);
    }
  }
}

function lineOf(part: Part): Part {
  return part.element.inline && part.parent ? lineOf(part.parent) : part;
}
