import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import Plot from 'uplot';
import { Card } from './basics.js';
import 'uplot/dist/uPlot.min.css';
import { useWindowEvent } from '../api.js';
import { dateTime } from '../format.js';

export type Point = readonly [time: string, value: number | null];
type OnPoint = (index: number | null) => void;

interface ChartProps {
  title: string;
  points: readonly Point[];
  format(value: number): string;
  /** The top of the scale, for a share. */
  top?: number;
  /** Each value holds until the next, as a price does. Otherwise it sums up the time before it. */
  isLevel?: boolean;
  /** Controls, above the plot. */
  children?: ComponentChildren;
}

const HEIGHT = 170;

/** A canvas cannot use the style sheet, so the colours are read from the holder's computed style. */
function optionsFor(holder: HTMLElement, { format, top, isLevel }: ChartProps, onPoint: OnPoint): Plot.Options {
  const style = (): CSSStyleDeclaration => getComputedStyle(holder);
  const axis = {
    stroke: () => style().outlineColor,
    grid: { stroke: () => style().borderTopColor, width: 1 },
    ticks: { show: false },
    font: '11px system-ui, sans-serif',
  };
  const clock = (time: number, step: number): string =>
    new Date(1000 * time).toLocaleString(
      undefined,
      step >= 86_400
        ? { month: 'short', day: 'numeric' }
        : { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...(step < 60 && { second: '2-digit' }) },
    );
  const range: Plot.Range.Function = (_, least, most) =>
    top ? [Math.max(0, Math.min(least - 0.01, 0.9)), top] : [0, Math.max(1.1 * most, 1)];
  return {
    width: holder.clientWidth,
    height: HEIGHT,
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
    scales: { y: { range } },
    axes: [
      { ...axis, size: 26, space: 80, values: (_, ticks, _axis, _space, step) => ticks.map((at) => clock(at, step)) },
      { ...axis, size: isLevel ? 68 : 48, values: (_, ticks) => ticks.map(format) },
    ],
    series: [
      {},
      {
        stroke: () => style().color,
        fill: () => style().textDecorationColor,
        width: 2,
        points: { show: isLevel === true },
        ...(!top && { paths: Plot.paths.stepped?.({ align: isLevel ? 1 : -1 }) }),
      },
    ],
  };
}

export function Chart(props: ChartProps): VNode {
  const { title, points, format } = props;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<Plot>(null);
  const [pointed, setPointed] = useState<number | null>(null);

  useEffect(() => {
    const element = holder.current as HTMLElement;
    const made = new Plot(optionsFor(element, props, setPointed), [[], []], element);
    plot.current = made;
    const observer = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, []);
  useWindowEvent('freshet:theme', () => plot.current?.redraw());
  useEffect(() => {
    plot.current?.setData([points.map(([time]) => Date.parse(time) / 1000), points.map(([, value]) => value)]);
  }, [points]);

  const [time, value] = points.at(pointed ?? -1) ?? [];
  const reading = typeof value === 'number' ? format(value) : '–';
  return (
    <Card title={title} aside={pointed === null || !time ? reading : `${reading} at ${dateTime(time)}`}>
      {props.children}
      <div class="chart" ref={holder} role="img" aria-label={`${title} over time, lately ${reading}`} />
    </Card>
  );
}
