import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '../..');
const manual = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', 'storage/README.md', ...manual.map((name) => `docs/${name}`)];

const within = (node) => [node, ...(node.children ?? []).flatMap(within)];
const nodes = new Map(pages.map((page) => [page, within(fromMarkdown(readFileSync(join(ROOT, page), 'utf8')))]));
const nodesOf = (page) => nodes.get(page) ?? [];

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  return nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) => within(heading).reduce((text, { value = '' }) => text + value, ''))
    .map((text) => text.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .map((text) => text.replaceAll(' ', '-'));
}

const links = pages.flatMap((page) =>
  nodesOf(page)
    .filter(({ url }) => url !== undefined && !URL.canParse(url))
    .map(({ url }) => {
      const [path, anchor] = url.split('#');
      return { page, url, anchor, target: path ? relative(ROOT, resolve(ROOT, dirname(page), path)) : page };
    }),
);

test('every link in the manual leads to a file, and to a heading if it names one', () => {
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken.map(({ page, url }) => `${page}: ${url}`)).toEqual([]);
});

test("the README's table of contents has every page of the manual", () => {
  const listed = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect(pages.slice(1).filter((page) => !listed.includes(page))).toEqual([]);
});
