import type { Block } from '../../model/block.js';

const UNIT = '(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|mos?|months?|y|yrs?|years?)\\.?';
const AMOUNT =
  '(?:(?<!\\d)\\d{1,4} ?|\\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|a couple of|several|half an?) )';
const COUNT = '\\d(?:[\\d,.]{0,14}\\d)?(?: \\d{3}){0,3}';
const CLOCK = '\\d{1,2}:\\d\\d(?::\\d\\d)?(?: ?[ap]m)?';
const STAMPED = '(?<=\\b(?:posted|updated|published|edited|modified|added|created|asked|answered|seen|active):? )';
const CHINESE_COUNT = `${COUNT} ?[万萬亿kw]?\\+?`;
const CHINESE_VIEW = '(?:浏览|瀏覽|阅读|閱讀|观看|觀看|播放|查看|点击|點擊|访问|围观|人气)';

const RELATIVE_TIMES = [
  `(?:\\b(?:about|over|almost|nearly|less than|more than) )?(?:${AMOUNT}${UNIT},? (?:and )?){1,3}ago(?![a-z])`,
  '\\b(?:just now|(?:a )?moments? ago|seconds ago)\\b',
  // On its own, "today" may be a deadline.
  `${STAMPED}(?:today|yesterday|last (?:week|month|year))(?:,? (?:at )?${CLOCK})?`,
  `${STAMPED}\\d{1,2}[smhdw](?=$| [·|•])`,
  `\\byesterday(?:,? (?:at )?${CLOCK})?`,
  '\\bvor (?:\\d{1,4}|eine[mr]|wenigen) (?:sekunde|minute|stunde|tag|woche|monat|jahr)e?n?\\b',
  '\\b(?:il y a|hace) (?:\\d{1,4}|un[ea]?) (?:se[cg]\\w{4}|minut[eo]|heure|hora|jour|día|sema[in]{1,2}[ea]|mois|mese?|an|año)s?\\b',
  '(?:\\d{1,4}|[半一两兩二三四五六七八九十几]) ?[个個]? ?(?:秒钟?|分钟?|分鐘|小时|小時|時間|天|周|週|星期|[个個]月|年)以?前(?!提交|提出|申请|报名|通知|告知|预约|预订|办理|完成|取消|到达|缴|支付)',
  `^(?:today|今天),? ?(?:at )?${CLOCK}`,
  `刚刚|剛剛|[昨前]天(?: ?${CLOCK})?`,
];

const VIEW_COUNTS = [
  // A quota, as in "up to 500 views", is not a view count.
  `(?<![\\d,.]|(?:includes?|up to|limit of|first) )${COUNT} ?[kmb]?\\+? (?:views?|page ?views|reads|plays|hits|aufrufe|vues)(?![a-z]| (?:per|a|each|included)\\b| ?/ ?(?:mo|day|y))`,
  `👁\ufe0f? ?${COUNT}[km]?`,
  `\\b${COUNT}k? (?:people|others|users|visitors) (?:are )?(?:currently )?(?:viewing|watching|looking at|online)\\b`,
  `\\b(?:(?:viewed|read) ${COUNT}[km]? times|(?:seen|viewed) by ${COUNT}[km]? (?:people|users|readers))\\b`,
  `\\b(?:views|view count|aufrufe)(?:: ?| (?=${COUNT}[km]?(?:$| [·|•])))${COUNT}[km]?`,
  `${CHINESE_COUNT} ?(?:人次|次|人)? ?(?:${CHINESE_VIEW}(?![量数數:：(（]| ?\\d)|看过|在看)`,
  `(?<!(?:可|最多|允许|每[天日月]).{0,6})${CHINESE_VIEW}(?:量|数|數|次数|次數|人数)? ?[:：(（]? ?${CHINESE_COUNT}(?![\\d.]| ?[元小分天年月个篇本章页折%])(?: ?次)?[)）]?`,
];

const SERVER_NOTES = [
  `\\b(?:generated|rendered|served|processed) in ${COUNT} ?(?:ms|milliseconds|s|sec|seconds)\\b`,
  `\\bthe time now is ${CLOCK}`,
];

/** Phrases that change without anyone editing the page. A bare number or date never matches. */
export const CHURN: RegExp = new RegExp([...RELATIVE_TIMES, ...VIEW_COUNTS, ...SERVER_NOTES].join('|'), 'gi');

/** Takes the place of what is not compared. */
export const MASK = '…';

const VIEWS_LABEL = /^(views|hits|view count|aufrufe|浏览|瀏覽|阅读|查看|点击)[量数]?[:：]?$/i;
const BARE_COUNT = /^\d[\d,. ]{0,14}[km万]?\+?$/i;

/** Masks the view counts whose label is elsewhere: in the block before, or at the head of their column. */
export function maskCounters(blocks: readonly Block[], texts: readonly string[]): string[] {
  let column = -1;
  return texts.map((text, index) => {
    if (blocks[index]?.kind !== 'row') {
      column = -1;
      return BARE_COUNT.test(text) && VIEWS_LABEL.test(texts[index - 1] ?? '') ? MASK : text;
    }
    const cells = text.split('\t');
    if (blocks[index - 1]?.kind !== 'row') column = cells.findIndex((cell, at) => at > 0 && VIEWS_LABEL.test(cell));
    return BARE_COUNT.test(cells[column] ?? '') ? cells.with(column, MASK).join('\t') : text;
  });
}
