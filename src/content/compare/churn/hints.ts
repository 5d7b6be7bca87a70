import type { Block } from '../../../model/block.js';
import type { CountPhrase, TimePhrase } from './phrase.js';

// Wordings that suggest a relative time or a view counter. They prove nothing: times.ts and counters.ts decide.

const UNIT = '(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|mos?|months?|y|yrs?|years?)\\.?';
const AMOUNT =
  '(?:(?<!\\d)\\d{1,4} ?|\\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|a couple of|several|half an?) )';
const COUNT = '\\d(?:[\\d,.]{0,14}\\d)?(?:[ \u00a0\u202f]\\d{3}){0,3}';
const CLOCK = '\\d{1,2}:\\d\\d(?::\\d\\d)?(?: ?[ap]m)?';
const STAMPED = '(?<=\\b(?:posted|updated|published|edited|modified|added|created|asked|answered|seen|active):? )';
const CHINESE_COUNT = `${COUNT} ?[万萬亿kw]?\\+?`;
const CHINESE_VIEW = '(?:浏览|瀏覽|阅读|閱讀|观看|觀看|播放|查看|点击|點擊|访问|围观|人气)';
const VIEWS =
  'views|aufrufe|vues|vistas|visualizaciones|visualizações|visualizzazioni|weergaven|wyświetle[nń](?:i[ae])?|просмотр(?:а|ов|ы)?';

/** What people and date libraries write, and `Intl` does not. */
const TIMES = [
  `(?:\\b(?:about|over(?= \\S+ y)|almost|nearly|less than(?= a)) )?(?:${AMOUNT}${UNIT},? (?:and )?){1,3}ago(?![a-z])`,
  '\\b(?:just now|(?:a )?moments? ago|seconds ago)\\b',
  `${STAMPED}(?:today(?:,? (?:at )?${CLOCK})?|\\d{1,2}[smhdw](?=$| [·|•]))`,
  '\\bvor wenigen (?:sekunden|minuten|stunden)\\b',
  '(?:\\d{1,4}|[半一两兩二三四五六七八九十几]) ?[个個]? ?(?:秒钟?|分钟?|分鐘|小时|小時|時間|天|周|週|星期|[个個]月|年)以?前',
  "刚刚|剛剛|たった今|только что|gerade eben|agora mesmo|justo ahora|à l[’']instant",
  `\\b(?:generated|rendered) in ${COUNT} ?(?:ms|milliseconds|s|sec|seconds)\\b`,
  `\\bthe time now is ${CLOCK}`,
];
const DAYS_OR_MORE = /(?<!to)day|week|wk|mo(?!ment)|year|yr|\d ?[dwy]\b|[天周週期月年]/i;

const AUDIENCE = `\\b${COUNT}k? (?:people|persons?|others?|users?|visitors?) (?:are |is )?(?:currently )?(?:viewing|watching|looking at|online)\\b|${CHINESE_COUNT} ?人正?在看`;
const TOTALS = [
  `(?<![\\d,.])${COUNT} ?[kmb]?\\+? (?:${VIEWS}|view|page ?views|reads|plays|hits)(?![a-z]| (?:per|a|each|included)\\b| ?/ ?(?:mo|day|y))`,
  `👁\ufe0f? ?${COUNT}[km]?`,
  `\\b(?:(?:viewed|read) ${COUNT}[km]? times|(?:seen|viewed) by ${COUNT}[km]? (?:people|users|readers))\\b`,
  `(?<![a-z])(?:${VIEWS}|view count)(?:: ?| (?=${COUNT}[km]?(?:$| [·|•])))${COUNT}[km]?`,
  `${CHINESE_COUNT} ?(?:人次|次|人)? ?(?:${CHINESE_VIEW}(?![量数數:：(（]| ?\\d)|看过)`,
  `(?<!(?:可|最多|允许|每[天日月]).{0,6})${CHINESE_VIEW}(?:量|数|數|次数|次數|人数)? ?[:：(（]? ?${CHINESE_COUNT}(?![\\d.]| ?[元小分天年月个篇本章页折%])(?: ?次)?[)）]?`,
];
const REPORT = /\b(?:are|is|currently|viewed|seen|times)\b|在看|看过/i;

const HINT = new RegExp(`(${TIMES.join('|')})|(${AUDIENCE})|${TOTALS.join('|')}`, 'gi');

export function hintsIn(text: string): (TimePhrase | CountPhrase)[] {
  return Array.from(text.replaceAll('\n', ' ').matchAll(HINT), ({ 0: words, 1: time, 2: audience, index: start }) => {
    const range = { start, end: start + words.length };
    return time
      ? { kind: 'time', ...range, unit: unitOf(time), isPast: true, hasAmount: true }
      : { kind: 'counter', ...range, isAudience: audience !== undefined, isReport: REPORT.test(words) };
  });
}

const AFTER_STAMP_VERB = new RegExp(`${STAMPED}$`, 'i');

/** Whether a text ends in a word such as "Updated". */
export function endsInStampVerb(text: string): boolean {
  return AFTER_STAMP_VERB.test(text);
}

/** Only tells whether it is under a day. */
function unitOf(time: string): TimePhrase['unit'] {
  return DAYS_OR_MORE.test(time) ? 'day' : 'hour';
}

const VIEWS_LABEL = new RegExp(`^(${VIEWS}|hits|view count|浏览|瀏覽|阅读|查看|点击)[量数]?[:：]?$`, 'i');
const BARE_COUNT = /^\d[\d,. ]{0,14}[km万]?\+?$/i;

/** For each block, the figure whose label is elsewhere: in the block before, or at the head of its column. */
export function labelledCounts(blocks: readonly Pick<Block, 'kind' | 'text'>[]): (CountPhrase | undefined)[] {
  let column = -1;
  const countAt = (start: number, figure = ''): CountPhrase | undefined =>
    BARE_COUNT.test(figure)
      ? { kind: 'counter', start, end: start + figure.length, isAudience: false, isReport: false }
      : undefined;
  return blocks.map(({ kind, text }, index) => {
    if (kind !== 'row') return VIEWS_LABEL.test(blocks[index - 1]?.text ?? '') ? countAt(0, text) : undefined;
    const cells = text.split('\t');
    if (blocks[index - 1]?.kind !== 'row') column = cells.findIndex((cell, at) => at > 0 && VIEWS_LABEL.test(cell));
    return column < 0 ? undefined : countAt(cells.slice(0, column).join('\t').length + 1, cells[column]);
  });
}
