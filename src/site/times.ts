const TIME = /\b2\d{3}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d)?)?|\b[12]\d{9}(?:\d{3})?\b/g;

/** An ISO date, or seconds or milliseconds since 1970. */
export function timeOf(written: string): number {
  return written.includes('-') ? Date.parse(written) : Number(written.padEnd(13, '0'));
}

/** The dates in a text that are later than `time`, as written, earliest first. */
export function timesAfter(time: number, text: string): string[] {
  return [...new Set(text.match(TIME))].filter((one) => timeOf(one) > time).sort((a, b) => timeOf(a) - timeOf(b));
}
