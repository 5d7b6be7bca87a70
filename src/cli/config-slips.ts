import { messageOf } from '../model/errors.js';

/** A fault that is hard to see, and that YAML's parser reports as something else. */
interface Slip {
  readonly pattern: RegExp;
  readonly repair: string;
  cause(found: string): string;
}

const ODD_SPACE = '[\\u00A0\\u1680\\u2000-\\u200A\\u202F\\u205F\\u3000]';
/** Each slip that is tried costs a reading of the whole file. */
const MOST_LINES_TRIED = 20;

const codeOf = (sign: string): string => `U+${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
const oddSpace = (found: string): string =>
  `has a ${/[\u00A0\u2007\u202F]/.test(found) ? 'no-break' : 'special'} space (${codeOf(found)}); type a plain space in its place`;

const SLIPS: readonly Slip[] = [
  { pattern: new RegExp(ODD_SPACE, 'g'), repair: ' ', cause: oddSpace },
  {
    pattern: /[\u00AD\u200B\u200E\u200F\u2060\uFEFF]/g,
    repair: '',
    cause: (found) => `has an invisible character (${codeOf(found)}); type the line again`,
  },
  {
    pattern: /(?<=^[ -]{0,40}[\w-]{1,40})：/g,
    repair: ': ',
    cause: () => 'has a full-width colon; type ": " in its place',
  },
  { pattern: /(?<=^ {0,40}[\w-]{1,40}):(?=[^\s/])/g, repair: ': ', cause: () => 'needs a space after the colon' },
  {
    pattern: /(?<=^ {0,40})[–—•](?= )/g,
    repair: '-',
    cause: (found) => `has "${found}" where a list needs a plain "-"`,
  },
  { pattern: /[“”„]/g, repair: '"', cause: () => 'has curly quotes; type straight ones in their place' },
];

/** YAML takes an odd space after a list's dash for a part of a text, and so reads the list wrongly without any error. */
export function slipInList(text: string): string | undefined {
  const found = new RegExp(`:[ \\t]*\\n *-(${ODD_SPACE})`).exec(text);
  if (!found) return undefined;
  return `line ${text.slice(0, found.index).split('\n').length + 1} ${oddSpace(found[1] as string)}`;
}

/** Names the line and the slip whose repair does away with the error that `read` throws for the text. */
export function slipBehind(error: unknown, text: string, read: (text: string) => unknown): string | undefined {
  const lines = text.split('\n');
  const failsAlike = (repaired: readonly string[]): boolean => {
    try {
      read(repaired.join('\n'));
      return false;
    } catch (other) {
      return messageOf(other) === messageOf(error);
    }
  };
  for (const { pattern, repair, cause } of SLIPS) {
    const suspects = lines.flatMap((line, index) => (line.match(pattern) ? [index] : []));
    // Several lines may have to be repaired before the error moves, so the repairs add up.
    const repaired = [...lines];
    for (const index of suspects.slice(0, MOST_LINES_TRIED)) {
      const line = lines[index] as string;
      repaired[index] = line.replace(pattern, repair);
      if (!failsAlike(repaired)) return `line ${index + 1} ${cause(line.match(pattern)?.[0] as string)}`;
    }
  }
  return undefined;
}
