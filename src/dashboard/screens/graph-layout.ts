import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Answers } from '../../server/answers.js';

export interface Dot {
  x: number;
  y: number;
  readonly radius: number;
}

export const [WIDTH, HEIGHT] = [900, 620];
const MARGIN = 50;
const TICKS = 250;

/** A dot for each node, whose area follows its importance. Links between well-linked pages, such as a menu's, pull little. */
export function layOut({ nodes, links }: Answers['graph']): Dot[] {
  const most = Math.max(...nodes.map(({ importance }) => importance));
  const dots = nodes.map(({ importance }) => ({ radius: 4 + 18 * Math.sqrt(importance / most) }) as Dot);
  const degrees = nodes.map(() => 1);
  for (const end of links.flat()) degrees[end] = (degrees[end] ?? 0) + 1;
  const springs = links.map(([source, target]) => ({
    source,
    target,
    pull: 1 / Math.sqrt((degrees[source] ?? 1) * (degrees[target] ?? 1)),
  }));
  const linkForce = forceLink<Dot, (typeof springs)[number]>(springs).strength(({ pull }) => pull);
  const collision = forceCollide<Dot>(({ radius }) => radius + 12);
  forceSimulation(dots)
    .force('links', linkForce.distance(50))
    .force('apart', forceManyBody().strength(-160))
    .force('room', collision)
    .force('across', forceX().strength(0.05))
    .force('down', forceY().strength(0.08))
    .stop()
    .tick(TICKS);
  for (const axis of ['x', 'y'] as const) {
    const size = axis === 'x' ? WIDTH : HEIGHT;
    const [least, greatest] = [Math.min(...dots.map((dot) => dot[axis])), Math.max(...dots.map((dot) => dot[axis]))];
    const scale = Math.min((size - 2 * MARGIN) / (greatest - least || 1), 2.5);
    for (const dot of dots) dot[axis] = size / 2 + scale * (dot[axis] - (least + greatest) / 2);
  }
  return dots;
}

/** The indexes of the dots that get a label: the most important ones whose labels do not overlap. */
export function labelled(dots: readonly Dot[], labels: readonly string[]): Set<number> {
  const taken: { x: number; y: number; half: number }[] = [];
  const chosen = new Set<number>();
  for (const [index, { x, y, radius }] of dots.slice(0, 40).entries()) {
    const box = { x, y: y + radius, half: 3.6 * (labels[index]?.length ?? 0) };
    if (taken.some((other) => Math.abs(other.x - x) < other.half + box.half && Math.abs(other.y - box.y) < 16))
      continue;
    taken.push(box);
    chosen.add(index);
  }
  return chosen;
}
