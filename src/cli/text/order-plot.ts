import { counted } from '../../model/counted.js';
import type { Comparison } from '../../simulate/order.js';

const AREA = { left: 70, top: 50, width: 520, height: 380 };
const TICKS = [0, 25, 50, 75, 100];
/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ['#56b4e9', '#e69f00', '#0072b2', '#009e73', '#cc79a7', '#d55e00'];

const x = (percent: number): number => AREA.left + (AREA.width * percent) / 100;
const y = (percent: number): number => AREA.top + AREA.height * (1 - percent / 100);

/** Importance gathered against pages visited, as SVG. It holds no text from a page or a file. */
export function orderPlot({ pages, curves }: Comparison): string {
  const grid = TICKS.flatMap((tick) => [
    `<path d="M${x(tick)} ${y(0)}V${y(100)}M${x(0)} ${y(tick)}H${x(100)}" stroke="#ddd"/>`,
    `<text x="${x(tick)}" y="${y(0) + 20}" text-anchor="middle">${tick}%</text>`,
    `<text x="${x(0) - 8}" y="${y(tick) + 4}" text-anchor="end">${tick}%</text>`,
  ]);
  const strokeOf = (index: number): string =>
    curves[index]?.name === 'oracle' ? 'stroke="#222" stroke-dasharray="5 4"' : `stroke="${COLOURS[index]}"`;
  const lines = curves.map(({ gathered }, index) => {
    const points = gathered.map((share, percent) => `${x(percent).toFixed(1)},${y(100 * share).toFixed(1)}`);
    return `<polyline points="${points.join(' ')}" fill="none" stroke-width="2" ${strokeOf(index)}/>`;
  });
  const legend = curves
    .map(({ name, gathered }, index) => ({ name, index, share: gathered[25] ?? 0 }))
    .sort((a, b) => b.share - a.share)
    .flatMap(({ name, index }, row) => [
      `<path d="M${x(100) + 20} ${AREA.top + 10 + 22 * row}h24" stroke-width="2" ${strokeOf(index)}/>`,
      `<text x="${x(100) + 52}" y="${AREA.top + 14 + 22 * row}">${name}</text>`,
    ]);
  const title = `Importance gathered while crawling ${counted(pages, 'page')}`;
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 490" width="740" height="490" font-family="sans-serif" font-size="13" role="img">',
    `<title>${title}</title>`,
    '<rect width="740" height="490" fill="#fff"/>',
    `<text x="${x(0)}" y="30" font-size="16" font-weight="bold">${title}</text>`,
    ...grid,
    `<text x="${x(50)}" y="${y(0) + 44}" text-anchor="middle">Pages visited</text>`,
    `<text transform="translate(20 ${y(50)}) rotate(-90)" text-anchor="middle">Share of true PageRank</text>`,
    ...lines,
    ...legend,
    '</svg>\n',
  ].join('\n');
}
