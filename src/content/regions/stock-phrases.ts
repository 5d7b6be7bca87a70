// Phrases that mark boilerplate.

const opening = (...sources: string[]): RegExp => new RegExp(`^(?:${sources.join('|')})`, 'i');
const whole = (...sources: string[]): RegExp => new RegExp(`^(?:${sources.join('|')})\\P{L}*$`, 'iu');
const anywhere = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'i');

export const AD_LABEL: RegExp = whole(
  'ads?|advert(isement)?s?|sponsored( (links?|content|by|post))?|promoted|paid (content|post)|from our (sponsors?|partners?)',
  'anzeige|werbung|publicité|publicidad|reklama|广告|廣告|赞助|赞助商(链接)?|推广',
);
export const AD_LEAD: RegExp = opening(
  '(ad|advertisement|sponsored|promoted|anzeige|广告|赞助|推广)\\s*([:：·|–—]|- )',
  'sponsored by\\b|[[【(](ad|sponsored|广告|推广)[\\]】)]',
);

/** A section of a document may begin like these, so they count only over links. */
export const SUGGESTIONS_LABEL: RegExp = opening(
  'related|recommended|trending|popular|similar|most (read|popular|viewed)|top (stories|posts|articles|picks)',
  '(read|up) next|read more|more (from|on|in|to|by|like|topics|stories|articles|posts|news|reading)|see more|explore more',
  "(recent|latest) (comments|posts|articles)|keep (reading|exploring)|continue reading|(also|further) (read|on|worth)|read also|don['’]t miss",
  "other (articles|posts|stories|products)|editor['’]?s? picks|best ?sellers|from the archives?|elsewhere|tags?:?$|filed under|archives?$|categories$",
  'ähnliche|mehr (zum|aus|von)|weitere (artikel|beiträge|themen)|neueste|meistgelesen|lesen sie auch|à lire|lire aussi|sur le même',
  'on this page$|in this article$|(table of )?contents$|(本页|文章)?目录$',
  '相关|.{0,4}推荐|推荐.{0,4}$|畅销|热门|热点|热文|.{0,4}排行|延伸阅读|大家都在|更多',
);
export const SURE_SUGGESTIONS_LABEL: RegExp = opening(
  '(related|similar|recommended|trending|popular) ([\\w-]+ ){0,3}(posts|articles|stories|products|items|news|content|reading|threads|questions|resources|courses|recipes)\\W*$',
  "you( may| might| could|['’]ll)( also)? (like|love|enjoy|be interested|need)|recommended for you|more (like this|stories)",
  '(.{0,14} )?(customers|people|others|shoppers|readers) (also|who)|frequently bought|recently viewed|(complete|shop) the look',
  'das könnte (sie|dich|ihnen|dir)|ähnliche (artikel|beiträge|produkte)|mehr zum thema|vous aimerez',
  '相关(文章|阅读|推荐|新闻|问题|帖子|商品|资讯)|猜你|为你推荐|推荐阅读',
);
/** Links under these belong to the document. */
export const APPENDIX_LABEL: RegExp = opening(
  'references?|sources?|(foot)?notes|downloads?|attachments?|files|documents|bibliography|assets|versions|releases|quellen|附件|参考|下载',
);

export const BOX_LABEL: RegExp = whole(
  '(was|is) (this|the) (\\w+ )?(helpful|useful)|did (this|you find) .{0,30}|rate this \\w+|(help us improve|how can we improve).{0,20}',
  'share (this|on|it|via|the)( \\w+)?|(follow|connect with) us( on .{0,20})?|about the authors?|(get|stay) in touch with us',
  'leave a (reply|comment)|(post|add|write) a comment|discussion about this post|join the (discussion|conversation)',
  "(subscribe|sign up) (to|for) (our|the|my|\\S+['’]s) .{0,20}(newsletter|mailing list|updates).{0,30}|join our (newsletter|mailing list|community)",
  '(artikel|beitrag) teilen|schreibe einen kommentar|über den autor|分享到|分享至|发表评论|关注我们|扫码(关注|下载|分享).{0,12}',
);
export const NEIGHBOUR: RegExp = opening(
  '\\W{0,3}(next|previous|prev|older|newer)( (page|post|article|story))? ?[:：]',
  '[上下]一[篇页条][:：]',
);
export const SIGN_UP: RegExp = anywhere('newsletter|subscribe|mailing list|your inbox|sign up|abonnier|订阅');
export const CONSENT: RegExp = anywhere(
  '(we|site|website) uses? cookies.*\\b(accept|agree|got it|ok|allow|decline|reject|settings)\\b',
  '(verwende|nutz)(t|en) cookies.*(akzeptieren|zustimmen|ok)|使用 ?cookie.*(同意|接受|知道了)',
);
/** Enough for a box that floats over the page, in any language. */
export const CONSENT_SUBJECT: RegExp = /\bcookies\b|your privacy|クッキー|куки/i;
export const MEMBER_FIGURES: RegExp = anywhere(
  '\\b(join(ed| date)|member since|registered)\\b.{4,80}\\b(posts|messages):? ?\\d',
  '\\b(posts|messages):? ?\\d.{0,80}\\b(join(ed| date)|member since|registered)\\b',
  '\\d ?主题.{1,12}帖子.{1,12}积分',
);
export const BUY: RegExp = anywhere('add to (cart|basket|bag)|buy (it )?now|in den warenkorb|ajouter au panier|购物车');
export const SIGN_IN_PROMPT: RegExp = anywhere(
  '\\b(log|sign)(ged|ed)? ?(in|up)\\b.{0,60}\\bto (reply|comment|post|answer|vote|(leave|post|add|write) a (comment|reply|review)|join (the|this) (conversation|discussion))',
  '(browsing|viewing) .{0,40} as a guest|already have an account|登录后.{0,4}(评论|回复|回帖)',
);
export const IMPRINT: RegExp = anywhere(
  '©|\\(c\\) ?\\d{4}|copyright \\d{4}|all rights reserved|(^|[|·•.] ?)(proudly )?powered by(?! an? )|alle rechte vorbehalten|版权所有|ICP ?[备证]',
);

/** These mark a control on a link as well as on a button. */
export const STOCK_CONTROL: RegExp = whole(
  '(skip|jump) (to|navigation|links?)\\b.*|(back|go|scroll|return) to (the )?top|edit (this page|on github).*|report (an? )?\\w+( content)?',
  '(read|learn|see|view|show|load|find out|discover|explore) (more|less)( \\w+)?|(see|view|shop|show|browse) all\\b.*|continue reading',
  'read (the )?(full )?(story|article|post|blog)|click to (expand|shrink|enlarge|zoom)|quick (view|look|shop)|wish ?list|compare',
  '(log|sign) ?(in|up|out)( for free| now| free)?|register|subscribe( now)?|share|tweet|print|permalink|reply|quote|sort by|send feedback',
  'get started( \\w+){0,2}|(shop|book|apply|join|start|try|enrol+|call) (now|today|(it )?(for )?free)|(get|request|book|schedule|watch) an? (\\w+ )?(demo|quote|call)',
  'contact (us|sales)|add to (my )?(wish ?list|list|registry|compare|favou?rites)|forgot(ten)? (your )?password',
  '(zurück )?nach oben|zum inhalt.*|weiterlesen|mehr erfahren|teilen|drucken|anmelden|lire la suite|partager',
  '(返回|回到)顶部|(查看|阅读|加载|了解)(更多|全文)|展开(阅读)?全文|分享|收藏|举报|回复|点赞|关注|打印|登录|注册|立即(登录|注册)',
);
/** These mark a control only on a button. */
export const COMMAND: RegExp = opening(
  '(share|save|send|submit|subscribe|close|open|show|hide|view|see|copy|print|follow|like|reply|report|sort|filter|search|toggle)\\b',
  '(next|previous|load|play|pause|expand|collapse|clear|reset|cancel|zoom|compare|shop|explore|discover|learn|read|start|try|watch)\\b',
  '(get|request|talk|chat|contact|write|ask|join|sign|log|go|back|listen|browse|menu|more|filt(er|re)s|on this page)\\b',
);
