const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;
const relative = new Intl.RelativeTimeFormat('en', { style: 'short' });

export const number = (value: number): string => value.toLocaleString('en');

export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

export const watchCount = (count: number): string => `${number(count)} ${count === 1 ? 'watch' : 'watches'}`;

export const rounded = (value: number): string =>
  number(value >= 100 ? Math.round(value) : Number(value.toPrecision(2)));

export const percent = (share: number): string => `${Math.floor(1000 * share + 0.01) / 10}%`;

export function fromNow(time: string | number): string {
  const seconds = (new Date(time).getTime() - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit && size ? relative.format(Math.round(seconds / size), unit) : 'now';
}

export function duration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => milliseconds >= 1000 * length) ?? ['second', 1];
  const amount = rounded(milliseconds / 1000 / size);
  return `${amount} ${unit}${amount === '1' ? '' : 's'}`;
}

export const dateTime = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function shortUrl(url: string): string {
  const short = url.replace(/^https?:\/\//, '');
  try {
    // Marks that turn the direction of text could disguise an address.
    return decodeURI(short).replace(/\p{Cf}|\p{Cc}/gu, encodeURI);
  } catch {
    return short;
  }
}

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const RECENT_SPANS = [
  ['1h', 'Last hour'],
  ['1d', 'Last day'],
  ['7d', 'Last week'],
] as const;

/** A page's versions as the options of a menu, newest first. */
export const versionOptions = (versions: readonly { version: number; at: string }[]): [number, string][] =>
  versions.toReversed().map(({ version, at }) => [version, `${version} · ${dateTime(at)}`]);
