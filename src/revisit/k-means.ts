export type Point = readonly number[];

const ROUNDS = 12;

export function squaredDistance(a: Point, b: Point): number {
  let sum = 0;
  for (let axis = 0; axis < a.length; axis++) sum += ((a[axis] as number) - (b[axis] as number)) ** 2;
  return sum;
}

/** The index of the nearest centre. */
export function nearest(point: Point, centres: readonly Point[]): number {
  let [best, least] = [0, Infinity];
  for (let index = 0; index < centres.length; index++) {
    const away = squaredDistance(point, centres[index] as Point);
    if (away < least) [best, least] = [index, away];
  }
  return best;
}

export function meanOf(points: readonly Point[]): Point {
  return (points[0] ?? []).map(
    (_, axis) => points.reduce((sum, point) => sum + (point[axis] as number), 0) / points.length,
  );
}

/** Up to `count` centres, by Lloyd's rounds from a k-means++ start. Multiples of the golden ratio replace random draws. */
export function kMeans(points: readonly Point[], count: number): Point[] {
  let centres = points.slice(0, 1);
  const away = points.map(() => Infinity);
  while (centres.length < count) {
    let total = 0;
    points.forEach((point, index) => {
      away[index] = Math.min(away[index] as number, squaredDistance(point, centres.at(-1) as Point));
      total += away[index];
    });
    if (total === 0) break;
    let rest = total * ((centres.length * 0.618_033_988_75) % 1);
    const drawn = away.findIndex((share) => {
      rest -= share;
      return rest < 0;
    });
    centres.push(points.at(drawn) as Point);
  }
  for (let round = 0; round < ROUNDS; round++) {
    const groups = centres.map((): Point[] => []);
    for (const point of points) groups[nearest(point, centres)]?.push(point);
    centres = groups.filter(({ length }) => length > 0).map(meanOf);
  }
  return centres;
}
