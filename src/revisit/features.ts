import { clamp } from '../model/clamp.js';
import type { Observation, PageId } from '../model/page.js';
import { changeRate } from './change-rate.js';
import { meanOf, type Point } from './k-means.js';
import type { PolicyContext } from './policy.js';

const AXES_OF_TEXT = 8;
const AXES_OF_PLACE = 8;
/** After this many periods, the feature that marks a new page has faded to 1/e. */
const YOUTH = 8;
const YOUTH_SPAN = 12;
/** How far apart two pages lie for differing in all their words, or in all their folders. A measure's deviation is 1. */
const TEXT_SPAN = 1.5;
const PLACE_SPAN = 2;
const RATE_SPAN = 3;

export interface Features {
  /** Sizes and counts, as logarithms. */
  readonly measures: Point;
  /** Its words and its folders, each hashed onto a few axes, and its youth. */
  readonly likeness: Point;
  /** Its own rate, then how its measures have moved. Undefined until it has a history. */
  readonly motion: Point | undefined;
}

const REVISITS_FOR_MOTION = 4;
const LATEST_REVISITS = 60;

export function latestOf(history: readonly Observation[]): Observation[] {
  return history.slice(-LATEST_REVISITS);
}

/**
 * Half of the latest revisits choose a page's group, and the other half measure that group's rate. If the same ones
 * did both, pages that were quiet by chance would form a group that seems never to change.
 */
export function everyOther(history: readonly Observation[], half: 0 | 1): Observation[] {
  const latest = latestOf(history);
  return latest.filter((_, index) => (latest.length - 1 - index) % 2 === half);
}

export function featuresOf(page: PageId, age: number, context: PolicyContext): Features {
  const { characters, images, depth, linksIn, linksOut, text, drift } = context.traitsOf(page);
  const url = context.urlOf(page);
  const hasNumber = /\d{3}/.test(url.replace(/^.*?\/\/[^/]*/, ''));
  const shape = [url.split('/').length, Number(hasNumber), Number(url.includes('?'))];
  const counts = [characters, images, depth, linksIn, linksOut, context.importanceOf(page)];
  const history = context.historyOf(page);
  const words = text.toLowerCase().match(/\p{sc=Han}|\p{L}{4,}/gu) ?? [];
  const folders = [...url.replace(/\?.*/, '').matchAll(/\/[^/]+(?=\/)/g)].map(({ 0: step, index }) =>
    url.slice(0, index + step.length),
  );
  return {
    measures: [...counts.map(Math.log1p), ...shape],
    likeness: [
      ...hashed(words, AXES_OF_TEXT, TEXT_SPAN),
      ...hashed(folders, AXES_OF_PLACE, PLACE_SPAN),
      YOUTH_SPAN * Math.exp(-age / context.period() / YOUTH),
    ],
    motion:
      history.length < REVISITS_FOR_MOTION
        ? undefined
        : [Math.log(changeRate(everyOther(history, 1), context.period())), ...drift],
  };
}

/** A random projection: each name adds a pattern of signs that its hash chooses. */
function hashed(names: readonly string[], axes: number, span: number): Point {
  const point = new Array<number>(axes).fill(0);
  for (const name of names) {
    let hash = 0;
    for (let index = 0; index < name.length; index++)
      hash = Math.imul(hash ^ name.charCodeAt(index), 0x9e3779b1) ^ (hash >>> 15);
    for (let axis = 0; axis < axes; axis++)
      point[axis] = (point[axis] as number) + ((hash >>> (31 - axis)) & 1 ? 1 : -1);
  }
  const length = Math.hypot(...point) || 1;
  return point.map((value) => (span * value) / length);
}

/** Turns features into points whose axes count alike, by how they are spread over some pages. */
export class Space {
  readonly #measures: (point: Point) => number[];
  readonly #motion: (point: Point) => number[];

  constructor(all: readonly Features[]) {
    this.#measures = standardiser(all.map(({ measures }) => measures));
    this.#motion = standardiser(all.flatMap(({ motion }) => (motion ? [motion] : [])));
  }

  still({ measures, likeness }: Features): Point {
    return [...this.#measures(measures), ...likeness];
  }

  moving(features: Features): Point | undefined {
    const motion = features.motion && this.#motion(features.motion);
    if (!motion) return undefined;
    return [...this.still(features), ...motion.map((value, axis) => (axis === 0 ? RATE_SPAN * value : value))];
  }
}

function standardiser(points: readonly Point[]): (point: Point) => number[] {
  const mean = meanOf(points);
  const variance = meanOf(points.map((point) => point.map((value, axis) => (value - (mean[axis] as number)) ** 2)));
  return (point) =>
    point.map((value, axis) => {
      const spread = variance[axis] ?? 0;
      // A few outliers would each take a group of their own.
      return spread > 1e-9 ? clamp((value - (mean[axis] as number)) / Math.sqrt(spread), -3, 3) : 0;
    });
}
