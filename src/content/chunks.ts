import { type Block, markdownOf, textOf } from '../model/block.js';
import { hashOf } from '../model/hash.js';
import { type Cutter, cutByContent } from './pieces.js';

/** The part of a page under one heading. */
export interface Chunk {
  /** Stays the same while the page's URL and the chunk's headings do, even if the chunk moves. */
  readonly id: string;
  /** The page's URL, with the anchor of the nearest heading that has one. */
  readonly link: string;
  /** Outermost first. */
  readonly headings: readonly string[];
  readonly markdown: string;
  readonly text: string;
  /** A hash of `markdown`. */
  readonly hash: string;
}

interface Section {
  readonly path: readonly Block[];
  readonly blocks: Block[];
}

const levelOf = ({ markdown }: Block): number => /#+/.exec(markdown)?.[0].length ?? 1;

/** Together, the chunks hold every block once, in order. */
export function chunksOf(url: string, blocks: readonly Block[], cut: Cutter = cutByContent): Chunk[] {
  const headings = blocks.filter(({ kind }) => kind === 'heading');
  const [first] = headings;
  // A new headline must not rename every chunk under it.
  const headline = first && headings.slice(1).every((other) => levelOf(other) > levelOf(first)) ? first : undefined;
  const counts = new Map<string, number>();
  return sectionsOf(blocks).flatMap(({ path, blocks: own }) => {
    const name = JSON.stringify(path.map((heading) => (heading === headline ? 0 : heading.text)));
    const occurrence = counts.get(name) ?? 0;
    counts.set(name, occurrence + 1);
    return cut(own).map(({ key, blocks: piece }) => ({
      id: hashOf(`${url} ${name} ${occurrence} ${key}`),
      link: linkTo(url, path),
      headings: path.map(({ text }) => text),
      markdown: markdownOf(piece),
      text: textOf(piece),
      hash: hashOf(markdownOf(piece)),
    }));
  });
}

/** A heading that is directly followed by a subheading joins that subheading's section. */
function sectionsOf(blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  for (const block of blocks) {
    const last = sections.at(-1);
    if (block.kind !== 'heading') {
      if (last) last.blocks.push(block);
      else sections.push({ path: [], blocks: [block] });
      continue;
    }
    const outer = (last?.path ?? []).filter((heading) => levelOf(heading) < levelOf(block));
    const isBare = last !== undefined && last.blocks.at(-1) === outer.at(-1);
    sections.push({ path: [...outer, block], blocks: [...(isBare ? (sections.pop() as Section).blocks : []), block] });
  }
  return sections;
}

/** An anchor that begins with `/` or `!` is a whole hash route. A plain one cannot be added to a URL that has a route. */
function linkTo(url: string, path: readonly Block[]): string {
  const anchor = path.findLast((heading) => heading.anchor)?.anchor;
  if (!anchor || (url.includes('#') && !/^[/!]/.test(anchor))) return url;
  const link = new URL(url);
  link.hash = anchor;
  return link.href;
}
