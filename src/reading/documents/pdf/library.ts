type Library = typeof import('pdfjs-dist/legacy/build/pdf.mjs');

/** pdf.js runs this part on the same thread. It has no types, so its name is no literal. */
const PARSER: string = 'pdfjs-dist/legacy/build/pdf.worker.mjs';

/**
 * Loads pdf.js. Its build for Node replaces built-in functions such as `push` with far slower ones, over corner cases
 * that it never meets. They are put back, or every later task on this thread would pay for them.
 */
async function load(): Promise<Library> {
  const builtIns = [Array.prototype, JSON].map((owner) => [owner, Object.getOwnPropertyDescriptors(owner)] as const);
  const library = await import('pdfjs-dist/legacy/build/pdf.mjs');
  await import(PARSER);
  for (const [owner, descriptors] of builtIns) Object.defineProperties(owner, descriptors as PropertyDescriptorMap);
  return library;
}

export const pdfjs: Library = await load();
