const MOST_FIELDS = 100;
const LONGEST_JSON = 256 * 1024;

/** The paths in a JSON object, nearest its root first, without those inside lists. Undefined for any other text. */
export function fieldsOf(text: string): string[] | undefined {
  if (text.length > LONGEST_JSON || !/^\s*\{/.test(text)) return undefined;
  try {
    const found: [path: string, value: unknown][] = [['$', JSON.parse(text)]];
    for (const [path, value] of found) {
      if (typeof value !== 'object' || value === null || Array.isArray(value)) continue;
      for (const [key, inner] of Object.entries(value).slice(0, MOST_FIELDS - found.length))
        found.push([`${path}.${key}`, inner]);
    }
    return found.map(([path]) => path);
  } catch {
    return undefined;
  }
}
