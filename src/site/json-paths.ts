const MOST_PATHS = 100;
const LONGEST_JSON = 2_000_000;
const DEEPEST = 6;

/** Undefined unless the text is a JSON object or list. The items of a list share a path. Any edit changes some path's value. */
export function valuesByPath(text: string): Map<string, string> | undefined {
  if (text.length > LONGEST_JSON || !/^\s*[[{]/.test(text)) return undefined;
  try {
    const json: unknown = JSON.parse(text);
    for (let depth = DEEPEST; depth > 0; depth--) {
      const values = new Map<string, string>();
      if (gather(json, '$', depth, values)) return values;
    }
  } catch {
    // Text that only starts like JSON is compared whole.
  }
  return undefined;
}

/** Returns false once there are too many paths. */
function gather(value: unknown, path: string, depth: number, values: Map<string, string>): boolean {
  const note = (text: string): boolean => values.set(path, `${values.get(path) ?? ''}${text}\n`).size <= MOST_PATHS;
  if (typeof value !== 'object' || value === null || depth === 0) return note(JSON.stringify(value));
  if (Array.isArray(value))
    return note(`[${value.length}`) && value.every((item) => gather(item, `${path}[]`, depth - 1, values));
  return (
    note(`{${JSON.stringify(Object.keys(value))}`) &&
    Object.entries(value).every(([key, inner]) => gather(inner, `${path}.${encodeKey(key)}`, depth - 1, values))
  );
}

function encodeKey(key: string): string {
  return /^[\w-]+$/.test(key) ? key : JSON.stringify(key);
}
