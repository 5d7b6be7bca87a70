import { ancestry, type Part } from '../outline.js';
import { boilerplate, type Evidence, isDated } from '../signals.js';
import { namesOf } from '../vocabulary.js';

const SHORTEST_ARTICLE = 1500;
/** Subheadings are looked for in this many elements after the headline. */
const ARTICLE_START = 2000;
const LONGEST_LABEL = 15;
const FORUM_NAME = /^(forums?|topic|question|answers?|discussion)$/;
/** What blog software calls its comments, and forum software does not. */
const BLOG_NAME = /\b(commentlist|comments area|disqus thread)\b/;
const SECTION_NAME = /\bcomments (section|wrapper)\b/;
const ANY_NAME = /\bcomments\b|\bcomment (list|section|area|thread)\b/;

/** Comments are dropped only under a long article. A short first post suggests a forum, where replies are content. */
export const comments: Evidence = (part, { outline, headline }) => {
  const { element, before, first, tag } = part;
  if (!headline || before - headline.before <= SHORTEST_ARTICLE || element.inline || part.inPanel) return undefined;
  const names = namesOf(element, true).join(' ');
  const isBlogs = BLOG_NAME.test(names) || (tag === 'ol' && names.includes('comment list'));
  if (!(isBlogs || ANY_NAME.test(names)) || ancestry(part).slice(0, -1).some(isForum)) return undefined;
  const verdict = boilerplate('comments under the text');
  // A blog's comments often outweigh its article.
  if (isBlogs) return { ...verdict, isSure: true };
  // A manual's section about comments has no dates and no form.
  if (part.fields === 0 && !isDated(part) && part.size > LONGEST_LABEL) return undefined;
  if (element.attrs?.id === 'comments' || SECTION_NAME.test(names)) return verdict;
  // Any name will do under a text with subheadings, which a forum's first post seldom has.
  const article = outline.parts.slice(headline.last + 1, Math.min(first, headline.last + ARTICLE_START));
  const isNamed = part.prose > 0 && ANY_NAME.test(namesOf(element, false).join(' '));
  return isNamed && article.filter(({ heading }) => heading === 2).length > 1 ? verdict : undefined;
};

const isForum = ({ element }: Part): boolean => namesOf(element, true).some((name) => FORUM_NAME.test(name));
