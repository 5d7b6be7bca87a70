import { parse } from 'csv-parse/sync';
import { FreshetError, messageOf } from '../model/errors.js';
import { readTypedSeed } from '../model/range.js';
import { readText } from '../settings/text-file.js';

interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

/** The cell of a row that should hold a URL. */
export interface Entry {
  readonly line: number;
  readonly seed: string;
}

const DELIMITERS = ['\t', ';', ',', '|'];
/** The delimiter and the column are chosen from this many rows. */
const SAMPLE = 200;
const URL_HEADING =
  /^((page|web|site|start|full)[ _-]?)?(urls?|uri|links?|address|adresse|web ?sites?|domains?|href|loc|seeds?|网址|链接)$/i;
const WITH_SCHEME = /^https?:\/\/\S/i;
const WITHOUT_SCHEME = /^(([\p{L}\d-]+\.)+\p{L}[\p{L}\d-]+|localhost|(\d+\.){3}\d+)(:\d+)?([/?#]\S*)?$/iu;

const looksLikeUrl = (cell = ''): boolean => WITH_SCHEME.test(cell) || WITHOUT_SCHEME.test(cell);

/** Reads a list of URLs, or a spreadsheet's export that has them in one column. */
export function readSeedsFile(path: string, check: (seed: string) => unknown = readTypedSeed): string[] {
  const text = readText(path);
  let where = '';
  let seeds: string[];
  try {
    seeds = findSeeds(text, /\.[ct]sv$/i.test(path)).map(({ line, seed }) => {
      where = `line ${line}: `;
      if (seed.includes('\uFFFD')) throw new Error('it is not in UTF-8 or UTF-16; save the file as "CSV UTF-8".');
      check(seed);
      return seed;
    });
  } catch (error) {
    throw new FreshetError('usage', `${path}, ${where}${messageOf(error)}`);
  }
  if (seeds.length === 0) throw new FreshetError('usage', `${path} holds no URLs.`);
  return seeds;
}

function atLine(line: number, cause: string): Error {
  return new Error(`line ${line}: ${cause}`);
}

/**
 * Throws an error that names the line. A URL may hold commas and semicolons, so delimiters are scored by the URLs that
 * they leave whole. csv-parse's `delimiter_auto` would split a plain list of URLs at its slashes.
 */
export function findSeeds(text: string, isNamedTable: boolean): Entry[] {
  const lines = text.split(/\r\n?|\n/);
  const isComment = (start = ''): boolean => /^#(?!\d|$)/.test(start);
  const isFilled = ({ cells }: Row): boolean => cells.some(Boolean) && !isComment(cells[0]);
  if (
    hasOnlyHeadings(
      lines.filter((line) => !isComment(line.trim())),
      isNamedTable,
    )
  )
    return [];
  const [best] = DELIMITERS.map((delimiter) => {
    const rows = split(lines.slice(0, SAMPLE), delimiter, true).filter(isFilled);
    return { delimiter, rows, score: tableScore(rows, delimiter, isNamedTable) };
  }).sort((a, b) => b.score - a.score);
  if (best && best.score > 0) return columnOf(split(lines, best.delimiter, false).filter(isFilled), true);
  return columnOf(lines.flatMap((line, index) => listed(line, index + 1)).filter(isFilled), isNamedTable);
}

/** Whether the lines are a table in which nothing is even a mistyped URL. */
function hasOnlyHeadings(lines: readonly string[], isNamedTable: boolean): boolean {
  if (lines.some((line) => /[\p{L}\d][.。][\p{L}\d]|[:/]\/|:\d|localhost/iu.test(line))) return false;
  return isNamedTable || lines.some((line) => /\S[\t;,|] ?\S/.test(line));
}

/** The URLs on one line of a plain list. A URL may hold a space, so a note needs a tab or a `#`. */
function listed(text: string, line: number): Row[] {
  const [bare = ''] = text
    .replace(/(^|\s)#.*/, '')
    .trim()
    .split('\t');
  if (/^https?:\S*\/ +(?!https?:)/i.test(bare)) throw atLine(line, 'text follows the URL; put a # before it.');
  return bare.split(/ +(?=https?:\/\/)/i).map((seed) => ({ line, cells: [unquoted(seed.replace(/[,;]$/, ''))] }));
}

function unquoted(cell: string): string {
  return (/^(?:=HYPERLINK\("([^"]*)".*|"([^"]*)"|<(.*)>)$/i.exec(cell)?.slice(1).join('') ?? cell).trim();
}

function split(lines: readonly string[], delimiter: string, isSample: boolean): Row[] {
  const rows: Row[] = [];
  try {
    parse(lines.join('\n'), {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      on_record: (cells, { lines: line }) =>
        void rows.push({ line, cells: cells.map((cell) => unquoted(cell.trim())) }),
    });
  } catch {
    if (!isSample) throw atLine((rows.at(-1)?.line ?? 0) + 1, 'a quote is not closed.');
  }
  return rows;
}

/** Zero if the delimiter does not make a table. The score rises with whole URLs, even rows and a URL heading. */
function tableScore(rows: readonly Row[], delimiter: string, isNamedTable: boolean): number {
  const data = rows.filter(({ cells }) => cells.some(looksLikeUrl));
  const above = rows.slice(0, Math.max(rows.indexOf(data[0] as Row), 0));
  const heading = above.findLast(({ cells }) => cells.some((cell) => URL_HEADING.test(cell))) ?? above.at(-1);
  if (data.length === 0 || (heading?.cells ?? data[0]?.cells)?.length === 1) return 0;
  const even = data.filter(({ cells }) => cells.length === (heading ?? data[0])?.cells.length).length;
  const isClearlyRow = ({ cells }: Row): boolean =>
    !looksLikeUrl(cells[0]) || cells.slice(1).some((cell) => /^$|\s/.test(cell) || WITH_SCHEME.test(cell));
  // The comma in `/map/@1.5,2.5` is not a delimiter.
  const cutsNumbers = ({ cells: [first = '', second = ''] }: Row): boolean =>
    looksLikeUrl(first) && /[\d=]$/.test(first) && /^[\d.-]/.test(second);
  const isEven = even === data.length;
  const isTable =
    heading ||
    (delimiter === '\t' && isEven) ||
    (isNamedTable && !data.some(cutsNumbers)) ||
    (isEven && (data.every(isClearlyRow) || data.some((row) => !looksLikeUrl(row.cells[0]))));
  return isTable ? data.length + even + (heading?.cells.some((cell) => URL_HEADING.test(cell)) ? SAMPLE : 0) : 0;
}

/** In a table, everything above the first URL is a title or a heading. */
function columnOf(rows: readonly Row[], isTable: boolean): Entry[] {
  const column = chooseColumn(rows.slice(0, SAMPLE));
  const entries = rows.map(({ line, cells }) => ({ line, seed: cells[column] ?? '' }));
  const first = entries.findIndex(({ seed }) => looksLikeUrl(seed) || /^\w+[:/]\/|^www\./i.test(seed));
  const heading = entries.slice(0, first < 0 ? undefined : first).findLastIndex(({ seed }) => URL_HEADING.test(seed));
  const start = heading >= 0 ? heading + 1 : isTable ? Math.max(first, 0) : 0;
  const data = entries.slice(start).filter(({ seed }) => seed !== '' && !URL_HEADING.test(seed));
  const stray = isTable ? data.find(({ seed }) => !looksLikeUrl(seed) && !seed.includes(':')) : undefined;
  if (stray) throw atLine(stray.line, `"${stray.seed.slice(0, 80)}" stands in the column of URLs, but is not a URL.`);
  return data;
}

function chooseColumn(rows: readonly Row[]): number {
  const width = Math.min(Math.max(1, ...rows.map(({ cells }) => cells.length)), 1000);
  const scores = Array.from({ length: width }, (_, column) => {
    const cells = rows.map((row) => row.cells[column] ?? '');
    const urls = cells.filter(looksLikeUrl).length + cells.filter((cell) => WITH_SCHEME.test(cell)).length;
    // A column of whole URLs wins over a column of domains.
    const heading = urls > 0 ? cells.find((cell) => URL_HEADING.test(cell)) : undefined;
    return { column, score: urls + (heading === undefined ? 0 : /domain/i.test(heading) ? 0.5 : 2 * SAMPLE) };
  }).sort((a, b) => b.score - a.score);
  const [best, second] = scores;
  if (best && second?.score === best.score) {
    const line = rows.find(({ cells }) => looksLikeUrl(cells[best.column]))?.line ?? 1;
    throw atLine(
      line,
      `columns ${best.column + 1} and ${second.column + 1} both hold URLs; name the seeds' column "url".`,
    );
  }
  return best?.column ?? 0;
}
