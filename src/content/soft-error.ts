import { type Content, textOf } from '../model/block.js';
import type { Snapshot, SnapshotElement } from '../model/snapshot.js';
import { findAll } from './tree.js';

export const SOFT_ERRORS = {
  empty: 'the page is empty',
  'not-found': 'the page says "not found"',
  trouble: 'the page shows an error in place of content',
  block: 'the site blocks freshet, or asks for a CAPTCHA',
  'sign-in': 'the page asks for a sign-in in place of content',
  redirect: 'the page shows only a redirect notice',
} as const;
export type SoftError = keyof typeof SOFT_ERRORS;

/** A longer page is content, even if it is about an error. */
const LONGEST_NOTICE = 400;
/** Block and sign-in pages may be longer, since they come with instructions and small print. */
const LONGEST_WALL = 1000;

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'im');

const NOT_FOUND =
  /^(oops\W*|sorry\W*)?(error\W*)?(404\W*(error)?|(404\W*)?((the |this )?(page|file|document|article|product|item) )?(was |is |could |can)?(not found|not be found|does not exist|doesn['’]t exist)\W*(404\W*)?)$|^(404\W*)?(页面|网页)(不存在|未找到)|^找不到(页面|网页)/i;
const TROUBLE = anyOf(
  'try again (later|shortly|soon|in a)|(?<!\\n(\\W*|currently ))temporarily (unavailable|down|offline)|service (is )?unavailable',
  'come back (later|in a)|(servers?|site|service|system) (is|are) (too |currently )?(overloaded|busy|down|over capacity)',
  'something (has )?(went|gone) wrong|internal server error|bad gateway|gateway time-?out|too many requests',
  '(down|offline|unavailable) for (scheduled )?maintenance|(site|service|system) is (currently )?(under|undergoing) maintenance',
  "we(['’]ll| will) be (right )?back (soon|shortly|in)|technical difficulties|(unexpected|application|an) error (has )?occurred",
  "(failed to|could not|couldn['’]t|unable to) (load|fetch)|error establishing a database|application error:|rate limit exceeded",
  '稍[后候](再|重)试|稍後(再|重)試|(系统|服务器|网站)(繁忙|正在维护|维护|错误|异常|开小差)|加载失败|服务(暂时)?不可用',
  'später (noch einmal|erneut)|vorübergehend nicht|réessayer plus tard|inténtalo (de nuevo )?más tarde',
);
const BLOCK = anyOf(
  '^(\\W*40[13]\\W*)?(access (is )?denied|forbidden|request (blocked|rejected)|just a moment|attention required|security check)\\W*$',
  "(verify|confirm|prove|verifying) (that )?you( are|['’]re) (a )?(human|not a (ro)?bot)|are you a (robot|human)",
  "you( have|['’]ve) been blocked|checking (your browser|if the site connection)|unusual traffic|pardon our interruption",
  '(complete|solve) the (captcha|security check)|enable javascript and cookies|access to this page has been denied',
  '访问(被拒绝|受限|过于频繁|异常)|请完成.{0,6}验证|人机验证|安全验证',
);
const SIGN_IN = /\b(sign|log)[ -]?(in|on)\b|登[录入錄]|anmelden|connexion|iniciar sesión/i;
const SIGN_IN_DEMAND = anyOf(
  '^(please |you (must|need to|have to) )?(sign|log) ?in to (continue|view|see|read|access|your account)',
  '^(please (sign|log) ?in|(sign|log)[ -]?in required|authentication required)|session (has )?(expired|timed out)',
  'you (must|need to) be (signed|logged) in|请先?登录|登录(已)?(过期|失效)|登录后(才能|可)?(查看|继续)',
);
const REDIRECT = /redirect(ing|ed)|has moved|正在跳转|即将跳转/i;

/** Detects a soft error page: one that answers 200, but shows a notice in place of content. */
export function softErrorOf({ blocks: all }: Content, { body }: Pick<Snapshot, 'body'>): SoftError | undefined {
  if (all.length === 0) return 'empty';
  const blocks = all.filter(({ margin }) => !margin);
  const text = textOf(blocks);
  if (text.length > LONGEST_WALL) return undefined;
  const [first = '', second = '', third = ''] = text.split('\n');
  const opening = [first, second, third].join('\n');
  if (BLOCK.test(opening)) return 'block';
  const hasPasswordField = (): boolean => findAll(body, ({ attrs }) => attrs?.type === 'password').length > 0;
  if (SIGN_IN.test(text.length > LONGEST_NOTICE ? opening : text) && hasPasswordField()) return 'sign-in';
  if (text.length > LONGEST_NOTICE) return undefined;
  const asksForName = ({ tag, attrs }: SnapshotElement): boolean =>
    tag === 'input' && (attrs?.type === 'email' || attrs?.autocomplete === 'username');
  if (SIGN_IN.test(text) && findAll(body, asksForName, ({ tag }) => tag === 'footer' || tag === 'aside').length > 0)
    return 'sign-in';
  // An app may show its own name first, and the notice as the second heading.
  if (NOT_FOUND.test(first) || (blocks[1]?.kind === 'heading' && NOT_FOUND.test(second))) return 'not-found';
  if (TROUBLE.test(opening)) return 'trouble';
  if (SIGN_IN_DEMAND.test(`${first}\n${second}`)) return 'sign-in';
  return blocks.length <= 2 && REDIRECT.test(text) ? 'redirect' : undefined;
}
