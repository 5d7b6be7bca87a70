import { type Content, textOf } from '../model/block.js';

/** A longer page is about its subject, even when that subject is an error. */
const LONGEST_NOTICE = 400;

const NOT_FOUND =
  /^(oops\W*|sorry\W*)?(error\W*)?(404\W*(error)?|(404\W*)?((the |this )?(page|file|document|article|product|item) )?(was |is |could |can)?(not found|not be found|does not exist|doesn['’]t exist)\W*(404\W*)?)$|^(404\W*)?(页面|网页)(不存在|未找到)|^找不到(页面|网页)/i;
const TROUBLE =
  /try again (later|shortly|in a)|temporarily unavailable|service unavailable|something went wrong|internal server error|bad gateway|down for maintenance|(site|service|system) is (currently )?under maintenance|too many requests|(failed to|could not|couldn['’]t) load|稍后(再|重)试|系统(繁忙|维护)/i;

/** Whether a page that answered 200 is only a notice in place of content. */
export function standInKind({ blocks }: Content): 'not-found' | 'trouble' | 'empty' | undefined {
  if (blocks.length === 0) return 'empty';
  const text = textOf(blocks);
  if (text.length > LONGEST_NOTICE) return undefined;
  const [first = '', second = '', third = ''] = text.split('\n');
  // A route that draws its notice under the app's name still has the notice as its only other heading.
  if (NOT_FOUND.test(first) || (blocks[1]?.kind === 'heading' && NOT_FOUND.test(second))) return 'not-found';
  return TROUBLE.test(`${first} ${second} ${third}`) ? 'trouble' : undefined;
}
