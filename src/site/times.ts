import { DAY } from '../model/duration.js';

const MOST_DEADLINES = 5;
const RECENT = 31 * DAY;
const TIME = /\b2\d{3}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d)?)?|\b[12]\d{9}(?:\d{3})?\b/g;

/** A date, or seconds or milliseconds since 1970. */
export function timeOf(written: string): number {
  return Number(written.replace('.', '').padEnd(13, '0').slice(0, 13)) || Date.parse(written);
}

/** The dates in a text that are later than `time`, as written, earliest first. */
function timesAfter(time: number, text: string): string[] {
  return [...new Set(text.match(TIME))].filter((one) => timeOf(one) > time).sort((a, b) => timeOf(a) - timeOf(b));
}

/** The first few times in a reply that are still to come. Undefined if there are none. */
export function deadlinesIn(text: string): string[] | undefined {
  const times = timesAfter(Date.now(), text);
  return times.length > 0 ? times.slice(0, MOST_DEADLINES) : undefined;
}

/** Whether a reply names a time that is still to come, or so recent that a page may label it "new". */
export function namesRecentTime(text: string): boolean {
  return timesAfter(Date.now() - RECENT, text).length > 0;
}

export function namesTimeBetween(from: number, to: number, text: string): boolean {
  const [first] = timesAfter(from, text);
  return first !== undefined && timeOf(first) <= to;
}

/** The times in a text that are days away, and so are no stamp of the request. */
export function distantTimesIn(text: string): string[] {
  return (text.match(TIME) ?? []).filter((time) => Math.abs(timeOf(time) - Date.now()) > 2 * DAY);
}
