import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Answers } from '../../server/answers.js';
import { useAnswer } from '../api.js';
import { counted, number, rounded, shortUrl } from '../format.js';
import { amend, type Place, pageHref } from '../location.js';
import { Card, Line } from '../parts/basics.js';
import { Choice, PageLink } from '../parts/cells.js';
import { Answer, Empty, Title } from '../parts/states.js';
import { type Dot, HEIGHT, labelled, layOut, WIDTH } from './graph-layout.js';

const SIZES = [50, 100, 250].map((size) => [size, `${size} pages`] as const);
const COLOURS = ['#1c9bb3', '#e08a1e', '#7c62d8', '#3fa55f', '#d65a8a', '#4a7fe0'];
const UNGROUPED = '#8795a1';
const LISTED = 11;

export function GraphScreen({ query: { limit = '100' } }: { query: Place['query'] }): VNode {
  const graph = useAnswer('graph', { limit }, { every: 5000 });
  return (
    <>
      <div class="heading">
        <Title>Link graph</Title>
        <Choice label="Up to" value={limit} options={SIZES} onChoose={(value) => amend({ limit: value })} />
      </div>
      <Answer of={graph}>
        {(value) => (value.nodes.length > 0 ? <Graph graph={value} /> : <Empty title="No page is stored yet" />)}
      </Answer>
    </>
  );
}

function Graph({ graph }: { graph: Answers['graph'] }): VNode {
  const { nodes, links, total } = graph;
  const [pointed, point] = useState<number>();
  const content = useMemo(() => JSON.stringify(graph), [graph]);
  const { dots, names, named, colours, legend } = useMemo(() => {
    const placed = layOut(graph);
    const labels = nodes.map(({ title, url }) =>
      (title || shortUrl(url)).replace(/\s[|·–—]\s.*/, '').replace(/(?<=^.{26}).+/u, '…'),
    );
    const isOneSite = new Set(nodes.map(({ site }) => site)).size === 1;
    const keys = nodes.map(({ site, url }) =>
      isOneSite ? (/^[^/]*\/\/[^/]*\/(?:#!?\/)?([^/?]*)/.exec(url)?.[1] ?? '') : site,
    );
    const shared = [...new Set(keys)].filter((key) => !isOneSite || keys.indexOf(key) !== keys.lastIndexOf(key));
    const colours = keys.map((key) => COLOURS[shared.indexOf(key)] ?? UNGROUPED);
    const legend = COLOURS.slice(0, shared.length).map((colour, index) => [
      colour,
      `${isOneSite ? '/' : ''}${shared[index]}`,
    ]);
    if (colours.includes(UNGROUPED)) legend.push([UNGROUPED, legend.length > 0 ? 'Others' : 'Pages']);
    return { dots: placed, names: labels, named: labelled(placed, labels), colours, legend };
    // Each poll brings a new object, but the layout is slow and is made again only for another graph.
  }, [content]);
  const pathOf = (some: typeof links): string =>
    some.map((ends) => `M${ends.map((end) => `${dots[end]?.x} ${dots[end]?.y}`).join('L')}`).join('');
  const own = links.filter((ends) => pointed !== undefined && ends.includes(pointed));
  const near = new Set([pointed, ...own.flat()]);
  const pointing = (index: number): object => ({
    onMouseEnter: () => point(index),
    onMouseLeave: () => point(undefined),
    onFocusIn: () => point(index),
    onFocusOut: () => point(undefined),
  });
  return (
    <div class="columns with-side">
      <section class="card">
        <p class="muted">
          {nodes.length < total
            ? `The ${nodes.length} most important of ${number(total)} pages`
            : `All ${counted(total, 'page')}`}
          , with {counted(links.length, 'link')}. Size is PageRank, and colour is the site or folder.
        </p>
        <svg
          class="graph"
          viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
          role="img"
          aria-label="The link graph. The list beside it names its largest dots."
        >
          <path class="links" d={pathOf(links)} />
          <path class="links own" d={pathOf(own)} />
          {nodes.map(({ url }, index) => {
            const { x, y, radius } = dots[index] as Dot;
            const isFaint = pointed !== undefined && !near.has(index);
            return (
              <a key={url} href={pageHref(url)} tabindex={-1} class={isFaint ? 'faint' : ''} {...pointing(index)}>
                <circle cx={x} cy={y} r={radius} fill={colours[index]} />
              </a>
            );
          })}
          {dots.map(
            ({ x, y, radius }, index) =>
              (pointed === undefined ? named.has(index) : pointed === index) && (
                <text key={nodes[index]?.url} x={x} y={y + radius + 13}>
                  {names[index]}
                </text>
              ),
          )}
        </svg>
        <ul class="legend" aria-label="Key">
          {legend.map(([colour, name]) => (
            <li key={colour}>
              <span style={{ background: colour }} />
              <bdi>{name}</bdi>
            </li>
          ))}
        </ul>
      </section>
      <Card title="Most important">
        <ol class="rows">
          {nodes.slice(0, LISTED).map(({ url, title, importance }, index) => (
            <Line key={url} aside={rounded(importance)} {...pointing(index)}>
              {' '}
              <PageLink url={url} title={title} />
            </Line>
          ))}
        </ol>
      </Card>
    </div>
  );
}
