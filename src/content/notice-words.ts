// Wordings that suggest a notice in place of content. soft-error.ts says what must bear them out.

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'im');

export const NOT_FOUND: RegExp =
  /^(oops\W*|sorry\W*)?(error\W*)?(404\W*(error)?|(404\W*)?((the |this )?(page|file|document|article|product|item) )?(was |is |could |can)?(not found|not be found|does not exist|doesn['’]t exist)\W*(404\W*)?)$|^(404\W*)?(页面|网页)(不存在|未找到)|^找不到(页面|网页)/i;
export const TROUBLE: RegExp = anyOf(
  'try again (later|shortly|soon|in a)|(?<!\\n(\\W*|currently ))temporarily (unavailable|down|offline)|service (is )?unavailable',
  'come back (later|in a)|(servers?|site|service|system) (is|are) (too |currently )?(overloaded|busy|down|over capacity)',
  'something (has )?(went|gone) wrong|internal server error|bad gateway|gateway time-?out|too many requests',
  '(down|offline|unavailable) for (scheduled )?maintenance|(site|service|system) is (currently )?(under|undergoing) maintenance',
  "we(['’]ll| will) be (right )?back (soon|shortly|in)|technical difficulties|(unexpected|application|an) error (has )?occurred",
  "(failed to|could not|couldn['’]t|unable to) (load|fetch)|error establishing a database|application error:|rate limit exceeded",
  '稍[后候](再|重)试|稍後(再|重)試|(系统|服务器|网站)(繁忙|正在维护|维护|错误|异常|开小差)|加载失败|服务(暂时)?不可用',
  'später (noch einmal|erneut)|vorübergehend nicht|réessayer plus tard|inténtalo (de nuevo )?más tarde',
);
export const BLOCK: RegExp = anyOf(
  '^(\\W*40[13]\\W*)?(access (is )?denied|forbidden|request (blocked|rejected)|just a moment|attention required|security check)\\W*$',
  "(verify|confirm|prove|verifying) (that )?you( are|['’]re) (a )?(human|not a (ro)?bot)|are you a (robot|human)",
  "you( have|['’]ve) been blocked|checking (your browser|if the site connection)|unusual traffic|pardon our interruption",
  '(complete|solve) the (captcha|security check)|enable javascript and cookies|access to this page has been denied',
  '访问(被拒绝|受限|过于频繁|异常)|请完成.{0,6}验证|人机验证|安全验证',
);
export const SIGN_IN: RegExp = /\b(sign|log)[ -]?(in|on)\b|登[录入錄]|anmelden|connexion|iniciar sesión/i;
export const SIGN_IN_DEMAND: RegExp = anyOf(
  '^(please |you (must|need to|have to) )?(sign|log) ?in to (continue|view|see|read|access|your account)',
  '^(please (sign|log) ?in|(sign|log)[ -]?in required|authentication required)|session (has )?(expired|timed out)',
  'you (must|need to) be (signed|logged) in|请先?登录|登录(已)?(过期|失效)|登录后(才能|可)?(查看|继续)',
);
export const REDIRECT: RegExp = /redirect(ing|ed)|has moved|正在跳转|即将跳转/i;

export const QUEUE: RegExp = anyOf(
  "you( are|['’]re) (now )?in (the |a )?(virtual )?(line|queue|waiting room)",
  'your (estimated )?wait(ing)? time|your (place|position|number) in (the )?(line|queue)|正在排队|排队中',
);
