import { addressOf, parameterName, splitQuery } from '../model/url.js';

const UNIT = '(?:s|sec|second|m|min|minute|h|hr|hour|d|day|w|week|mo|month|y|yr|year)s?';
const COUNT = '\\d[\\d,.]{0,15}';

/** Only phrases that are known to move by themselves; never a number or a date as such. */
const CHURN = new RegExp(
  [
    `\\b(?:(?:about|over|almost|less than) )?(?:\\d{1,4} ?|(?:an?|a few) )${UNIT} ago\\b`,
    '\\b(?:just now|moments ago)\\b',
    `\\b${COUNT}[km]? (?:views?|people (?:are )?viewing)\\b`,
    `\\bviews?: ?${COUNT}[km]?`,
    '\\d{1,4} ?(?:秒|分钟|小时|天|周|个月|年)前|刚刚',
    `${COUNT}万? ?(?:次|人)(?:浏览|阅读|观看|播放)|(?:浏览|阅读|播放)(?:量|数|次数)?[:： ] ?${COUNT}万?`,
  ].join('|'),
  'gi',
);

export function maskChurn(text: string): string {
  return text.replace(CHURN, '…');
}

const CACHE_BUSTER = /^(_|cb|cachebust(er)?|nocache|ts|timestamp|rand)$/i;
const SESSION = /^(sid|sessionid|phpsessid|jsessionid)=.{16}/i;
/** These name a video or a topic on a page's URL, but a build on a file's. */
const FILE_VERSION = /^(v|ver|t|rev|hash)$/i;
const FILE = /\.(png|jpe?g|gif|webp|avif|svg|ico|pdf|zip)$/i;

/** A link's or image's URL without tracking and cache-busting parameters. */
export function steadyTarget(target: string): string {
  const url = addressOf(target)?.url;
  if (!url || url.includes('#')) return url ?? target;
  const anchor = /#.+/.exec(target)?.[0] ?? '';
  const [path, query] = splitQuery(url);
  const churns = (pair: string): boolean =>
    SESSION.test(pair) ||
    CACHE_BUSTER.test(parameterName(pair)) ||
    (FILE_VERSION.test(parameterName(pair)) && (FILE.test(path) || /=\d{10,13}$/.test(pair)));
  const kept = query.split('&').filter((pair) => pair !== '' && !churns(pair));
  return (kept.length > 0 ? `${path}?${kept.join('&')}` : path) + anchor;
}
