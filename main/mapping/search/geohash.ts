import type { GeoPoint } from '../../datastore/values.ts';

const DIGITS = '0123456789bcdefghjkmnpqrstuvwxyz';
/** Cells of about a metre. Their 50 bits fit a double exactly. */
export const GEOHASH_LENGTH = 10;
const AXIS_BITS = (GEOHASH_LENGTH * 5) / 2;
const AXIS_CELLS = 2 ** AXIS_BITS;
/** The mean radius, in metres. */
const EARTH_RADIUS = 6_371_008.8;
/** Each range is a query, and smaller cells read fewer entities outside the circle. */
const MAX_CELLS = 16;
/** Degrees added on every side, against rounding. It is about a centimetre. */
const MARGIN = 1e-7;

const radians = (degrees: number): number => (degrees * Math.PI) / 180;
const degrees = (angle: number): number => (angle * 180) / Math.PI;

/** A longitude past the date line gives a column outside the grid. */
const columnOf = (longitude: number): number => Math.floor(((longitude + 180) / 360) * AXIS_CELLS);
const rowOf = (latitude: number): number =>
  Math.max(0, Math.min(AXIS_CELLS - 1, Math.floor(((latitude + 90) / 180) * AXIS_CELLS)));

function interleaved(column: number, row: number): number {
  let cell = 0;
  for (let bit = AXIS_BITS - 1; bit >= 0; bit--) cell = cell * 4 + ((column >> bit) & 1) * 2 + ((row >> bit) & 1);
  return cell;
}

const spelled = (cell: number): string =>
  Array.from(cell.toString(32).padStart(GEOHASH_LENGTH, '0'), (digit) => DIGITS[parseInt(digit, 32)]).join('');

export const geohashOf = ({ latitude, longitude }: GeoPoint): string =>
  spelled(interleaved(Math.min(AXIS_CELLS - 1, columnOf(longitude)), rowOf(latitude)));

/** Metres along the sphere, and degrees clockwise from north. Well conditioned at every distance. */
export function courseTo(from: GeoPoint, to: GeoPoint): { metres: number; bearing: number } {
  const [start, end, across] = [radians(from.latitude), radians(to.latitude), radians(to.longitude - from.longitude)];
  const east = Math.cos(end) * Math.sin(across);
  const north = Math.cos(start) * Math.sin(end) - Math.sin(start) * Math.cos(end) * Math.cos(across);
  const up = Math.sin(start) * Math.sin(end) + Math.cos(start) * Math.cos(end) * Math.cos(across);
  return {
    metres: EARTH_RADIUS * Math.atan2(Math.hypot(east, north), up),
    bearing: (degrees(Math.atan2(east, north)) + 360) % 360,
  };
}

/** Ranges of geohashes, both ends included, that between them hold every point of the circle. None overlap. */
export function rangesAround({ latitude, longitude }: GeoPoint, metres: number): [string, string][] {
  const reach = degrees(metres / EARTH_RADIUS) + MARGIN;
  const holdsPole = Math.abs(latitude) + reach >= 90;
  const width = holdsPole
    ? 180
    : degrees(Math.asin(Math.min(1, Math.sin(radians(reach)) / Math.cos(radians(latitude))))) + MARGIN;
  const columns = [columnOf(longitude - width), columnOf(longitude + width)] as const;
  const rows = [rowOf(latitude - reach), rowOf(latitude + reach)] as const;

  const span = ([first, last]: readonly [number, number], shift: number): number =>
    (last >> shift) - (first >> shift) + 1;
  const corners = ([first, last]: readonly [number, number], shift: number): number[] =>
    Array.from(
      { length: span([first, last], shift) },
      (_, at) => (((first >> shift) + at) << shift) & (AXIS_CELLS - 1),
    );
  let shift = 0;
  while (span(columns, shift) * span(rows, shift) > MAX_CELLS) shift++;
  const starts = corners(columns, shift).flatMap((column) =>
    corners(rows, shift).map((row) => interleaved(column, row)),
  );

  const ranges: [number, number][] = [];
  for (const start of [...new Set(starts)].toSorted((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last?.[1] === start) last[1] += 4 ** shift;
    else ranges.push([start, start + 4 ** shift]);
  }
  return ranges.map(([start, end]) => [spelled(start), spelled(end - 1)]);
}
