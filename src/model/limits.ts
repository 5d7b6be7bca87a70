/** Every size that freshet refuses to go past. docs/limits.md lists them for users. */
export const LIMITS = {
  urlLength: 8_192,
  linksPerPage: 50_000,
  elementsPerPage: 300_000,
  charactersPerPage: 20_000_000,
  /** Deeper elements are merged into their ancestor, so code that walks a snapshot may recurse. */
  nesting: 200,
  redirects: 10,
  robotsBytes: 512 * 1024,
  hashedFileBytes: 16 * 1024 * 1024,
  inputFileBytes: 64 * 1024 * 1024,
  concurrency: 64,
  visitsKeptPerPage: 100,
} as const;
