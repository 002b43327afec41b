import { excerpt, Failure } from '../../../common/problems.ts';
import type { GeoPoint } from '../../datastore/values.ts';

const NUMBER = String.raw`(\d+(?:\.\d+)?|\.\d+)`;
const POINT = new RegExp(String.raw`^\(?([-+]?)${NUMBER}°?(?:\s*,\s*|\s+)([-+]?)${NUMBER}°?\)?$`);
const DISTANCE = new RegExp(String.raw`^${NUMBER}\s*(\p{L}+)$`, 'u');
const METRES_IN = new Map(Object.entries({ m: 1, km: 1000, mi: 1609.344, ft: 0.3048, 米: 1, 公里: 1000, 千米: 1000 }));

export interface Circle {
  readonly centre: GeoPoint;
  readonly radius: number;
}

const tidy = (text: string): string => text.normalize('NFKC').replaceAll('−', '-').trim().toLowerCase();

/** A distance must have its unit: a bare 5 could as well be metres as kilometres. */
export function parseCircle(near: string, within: string): Circle {
  const [, north, up, east, across] = POINT.exec(tidy(near)) ?? [];
  const centre = { latitude: Number(`${north}${up}`), longitude: Number(`${east}${across}`) };
  if (!(Math.abs(centre.latitude) <= 90 && Math.abs(centre.longitude) <= 180))
    throw new Failure({ code: 'badPoint', text: excerpt(near) });
  const [, amount, unit = ''] = DISTANCE.exec(tidy(within)) ?? [];
  const radius = Number(amount) * (METRES_IN.get(unit) ?? NaN);
  if (!Number.isFinite(radius)) throw new Failure({ code: 'badDistance', text: excerpt(within) });
  return { centre, radius };
}
