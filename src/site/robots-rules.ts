import { matchesPieces } from './glob.js';

/** What a robots.txt says to one robot, by RFC 9309. */
export interface RobotsRules {
  /** Takes a URL's path and query. */
  allows(path: string): boolean;
  readonly crawlDelaySeconds: number;
  readonly sitemaps: readonly string[];
}

interface Rule {
  readonly allows: boolean;
  /** The text between the wildcards. A rule that does not end in `$` ends in a wildcard. */
  readonly pieces: readonly string[];
  readonly length: number;
}

interface Group {
  isNamed: boolean;
  delay?: number;
  readonly rules: Rule[];
}

/** These mean something else when they are escaped. */
const DELIMITERS = '/?&=;%';

/** One spelling for all that mean the same. It takes and gives one character for each byte. */
function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})?/gi, (written, hex = '25') => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return DELIMITERS.includes(character) ? written.toUpperCase().padEnd(3, '25') : character;
  });
}

/** Within a query a slash separates nothing, so it may be written either way. */
function withPlainQuery(path: string): string {
  return path.replace(/\?.*/s, (query) => query.replace(/%2f/gi, '/'));
}

function ruleOf(allows: boolean, written: string): Rule {
  const pattern = withPlainQuery(written);
  const pieces = (pattern.endsWith('$') ? pattern.slice(0, -1) : `${pattern}*`).split('*').map(unescaped);
  return { allows, pieces, length: unescaped(pattern).length };
}

/** The name may be followed by a version or a comment, as in `freshet/1.0`. */
function productOf(agent: string): string {
  return /^\*(?!\S)|^[\w-]*/.exec(agent.toLowerCase())?.[0] ?? '';
}

export function readRules(bytes: Uint8Array, agent: string): RobotsRules {
  const [own, general]: [Group, Group] = [
    { isNamed: false, rules: [] },
    { isNamed: false, rules: [] },
  ];
  const sitemaps: string[] = [];
  const addressed = new Set<Group>();
  let [takesAgents, hasDelay] = [false, false];
  // As in Google's parser, a byte order mark is skipped only at the start, even a partial one.
  const text = Buffer.from(bytes)
    .toString('latin1')
    .replace(/^\xEF(\xBB\xBF?)?/, '');
  for (const line of text.split(/\r\n?|\n/)) {
    const [, name = '', rest = ''] = /^[ \t]*([\w-]+)[ \t]*:[ \t]*([^#]*)/.exec(line) ?? [];
    // `trim` would also take the byte A0, with which many characters end.
    const [key, value] = [name.toLowerCase(), /^.*[^ \t]/.exec(rest)?.[0] ?? ''];
    if (key === 'user-agent') {
      if (!takesAgents) addressed.clear();
      [takesAgents, hasDelay] = [true, false];
      const group = productOf(value) === '*' ? general : productOf(value) === agent.toLowerCase() ? own : undefined;
      if (group) addressed.add(Object.assign(group, { isNamed: true }));
    } else if (key === 'allow' || key === 'disallow') {
      takesAgents = false;
      if (value) for (const { rules } of addressed) rules.push(ruleOf(key === 'allow', value));
    } else if (key === 'crawl-delay') {
      hasDelay = true;
      if (Number.isFinite(Number(value))) for (const group of addressed) group.delay = Number(value);
    } else if (key === 'sitemap' && value) sitemaps.push(Buffer.from(value, 'latin1').toString());
    // Sites write a delay as a paragraph of its own, and do not mean the next robot's rules to join it.
    else if (hasDelay && line.trim() === '') takesAgents = false;
  }
  const { rules, delay = 0 } = own.isNamed ? own : general;
  rules.sort((one, other) => other.length - one.length || Number(other.allows) - Number(one.allows));
  const allows = (path: string): boolean => {
    const spellings = [...new Set([path, withPlainQuery(path)])].map(unescaped);
    const rule = rules.find(({ pieces }) => spellings.some((spelling) => matchesPieces(spelling, pieces)));
    return path === '/robots.txt' || (rule?.allows ?? true);
  };
  return { allows, crawlDelaySeconds: Math.max(delay, 0), sitemaps };
}
