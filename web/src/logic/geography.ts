/** The little geometry that drawing a map takes. */
import type { Box, Place, Point } from "../api/types";

const METRES_PER_DEGREE = 111_195;
// Matches farther than this from the first are listed, but would zoom the map out past all use.
const FRAMED_WITHIN_M = 3_000;

const wrapped = (lon: number) => (Math.abs(lon) <= 180 ? lon : ((((lon + 180) % 360) + 360) % 360) - 180);

/** Flat-earth distance, which is close enough within a town. */
export function metresApart(a: Point, b: Point): number {
  const across = wrapped(a.lon - b.lon) * Math.cos((a.lat * Math.PI) / 180);
  return Math.hypot(a.lat - b.lat, across) * METRES_PER_DEGREE;
}

export const isWithin = (point: Point, place: Place) => metresApart(point, place) <= place.extent_m;

export const worthFraming = <T extends Point>(points: T[]) =>
  points.filter((point) => metresApart(points[0] ?? point, point) <= FRAMED_WITHIN_M);

/** A map's view as the API takes it: the map itself runs on past the poles and round the world. */
export function boxOf([west, south, east, north]: Box): Box {
  const [left, right] = east - west >= 360 ? [-180, 180] : [wrapped(west), wrapped(east)];
  return [left, Math.max(-90, south), right, Math.min(90, north)].map((edge) => Number(edge.toFixed(5))) as Box;
}

export const corners = ([west, south, east, north]: Box): Point[] => [
  { lat: south, lon: west },
  { lat: north, lon: east < west ? east + 360 : east },
];

// A pin is about a tenth as wide as a phone's map.
const PINS_ACROSS = 10;

/** Points so close in this view that their pins would cover each other, together. */
export function clusters<T extends Point>(points: T[], view: Box): [T, ...T[]][] {
  const [west, south, east] = view;
  const degrees = (east > west ? east - west : east - west + 360) / PINS_ACROSS;
  const closeM = metresApart({ lat: south, lon: 0 }, { lat: south, lon: degrees });
  const found: [T, ...T[]][] = [];
  for (const point of points) {
    const cluster = found.find(([first]) => metresApart(first, point) <= closeM);
    if (cluster) cluster.push(point);
    else found.push([point]);
  }
  return found;
}

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

const overlap = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** For each label, most important first, the first of its positions that covers nothing earlier or `taken`, if any. */
export function uncluttered<T extends Rectangle>(labels: T[][], taken: Rectangle[] = []): T[] {
  const shown: T[] = [];
  const isClear = (position: T) => ![taken, shown].some((others) => others.some((other) => overlap(position, other)));
  for (const positions of labels) {
    const clear = positions.find(isClear);
    if (clear) shown.push(clear);
  }
  return shown;
}

const FAMILIES = {
  food: /food|restaurant|caf[eé]|coffee|hawker|canteen|bakery|\b(bar|pub)\b|dining/,
  transport: /station|airport|\bbus\b|parking|car park|terminal|transport|ferry|checkpoint|charging|fuel/,
  outdoors: /park|garden|beach|sport|pool|stadium|court|gym|zoo|nature|playground|trail/,
  shopping: /shop|mall|market|store/,
  health: /hospital|clinic|pharmacy|doctor|dentist|health/,
};

/** The colour family of a place on the map. */
export function familyOf(category?: string | null): string {
  const words = (category ?? "").toLowerCase().replaceAll("_", " ");
  return Object.entries(FAMILIES).find(([, pattern]) => pattern.test(words))?.[0] ?? "other";
}
