import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCircle } from '../../main/mapping/search/circle.ts';
import { courseTo, geohashOf, rangesAround } from '../../main/mapping/search/geohash.ts';
import { longshore } from '../support/command.ts';
import { scratch } from '../support/files.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';
import { csvOf, jobsAt } from './support.ts';

const MAPPING = `key: { from: id, type: id }
properties:
  location: { type: geo, latitude: lat, longitude: lon }
  cell: { type: geohash, of: location }`;

type Point = { latitude: number; longitude: number };

/** By the chord between two vectors, which shares nothing with the product's formula. */
function metresBetween(...points: [Point, Point]) {
  const [a, b] = points.map(({ latitude, longitude }) => {
    const [up, across] = [(latitude * Math.PI) / 180, (longitude * Math.PI) / 180];
    return [Math.cos(up) * Math.cos(across), Math.cos(up) * Math.sin(across), Math.sin(up)];
  }) as [number[], number[]];
  const length = (sign: number) => Math.hypot(...a.map((each, axis) => each + sign * b[axis]!));
  return 2 * 6_371_008.8 * Math.atan2(length(-1), length(1));
}

const offset = fc
  .tuple(fc.integer({ min: -999, max: 999 }), fc.constantFrom(0, 1e-7, 1e-5, 1e-3, 0.1))
  .map(([steps, size]) => steps * size);
/** Crowded around the poles, the date line and the corners of the largest cells. */
const point = fc
  .tuple(fc.constantFrom([90, 0], [-90, 50], [0, 180], [65, -180], [0, 0], [45, 90], [39.9, 116.4]), offset, offset)
  .map(([[latitude, longitude], up, across]) => {
    const [north, east] = [latitude + up, longitude + across];
    const folded = (degrees: number, limit: number, into: number) =>
      Number((Math.abs(degrees) > limit ? into : degrees).toFixed(8));
    return {
      latitude: folded(north, 90, Math.sign(north) * 180 - north),
      longitude: folded(east, 180, east - Math.sign(east) * 360),
    };
  });
const radius = fc
  .tuple(fc.integer({ min: 1, max: 21 }), fc.integer({ min: 0, max: 6 }))
  .map(([first, zeros]) => first * 10 ** zeros + 0.37);

describeOn(ALL_STORES, 'a distance search', (store) => {
  test('finds what brute force finds, nearest first', async () => {
    const queries = fc.array(fc.tuple(point, radius, fc.constantFrom(undefined, undefined, 5)), {
      minLength: 20,
      maxLength: 20,
    });
    let found = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.array(point, { minLength: 350, maxLength: 350 }),
        queries,
        fc.uuid(),
        async (points, asked, namespace) => {
          const jobs = jobsAt(newPlace(store, { namespace }));
          const rows = points.map(({ latitude, longitude }, at) => [at + 1, latitude.toFixed(8), longitude.toFixed(8)]);
          expect((await jobs.upload(csvOf('id,lat,lon', [...rows, [999, '', '']]), MAPPING)).totals.written).toBe(351);
          for (const [centre, metres, limit] of asked) {
            const distances = points.map((each) => metresBetween(centre, each));
            const expected = distances
              .filter((each) => each <= metres)
              .toSorted((a, b) => a - b)
              .slice(0, limit);
            const hits = await jobs.search({
              near: `${centre.latitude.toFixed(8)},${centre.longitude.toFixed(8)}`,
              within: `${metres}m`,
              limit,
            });
            expect([hits.length, new Set(hits.map(({ id }) => id)).size]).toEqual([expected.length, expected.length]);
            for (const [at, hit] of hits.entries()) {
              expect(hit.metres).toBeCloseTo(expected[at]!, 4);
              expect(hit.metres).toBeCloseTo(distances[Number(hit.id) - 1]!, 4);
            }
            found += hits.length;
          }
        },
      ),
      { numRuns: 2, endOnFailure: true },
    );
    expect(found).toBeGreaterThan(300);
  });
});

test("a point on a circle's very edge is in exactly one of its ranges", async () => {
  await fc.assert(
    fc.property(point, point, (centre, edge) => {
      const cell = geohashOf(edge);
      const ranges = rangesAround(centre, courseTo(centre, edge).metres);
      expect(ranges.filter(([first, last]) => first <= cell && cell <= last)).toHaveLength(1);
      expect(ranges.length).toBeLessThanOrEqual(16);
    }),
    { numRuns: 5000 },
  );
});

test('geohashes and bearings are the standard ones', () => {
  expect(geohashOf({ latitude: 57.64911, longitude: 10.40744 })).toBe('u4pruydqqv');
  expect(courseTo({ latitude: 0, longitude: 179.5 }, { latitude: 0, longitude: -179.5 })).toEqual({
    metres: expect.closeTo(111_195, 0),
    bearing: 90,
  });
});

test('a place and a distance are read as people type them, or refused', () => {
  expect(parseCircle('（−33.9， 151.2）', '1.5 KM')).toEqual({
    centre: { latitude: -33.9, longitude: 151.2 },
    radius: 1500,
  });
  for (const near of ['', '116.4,39.9', '39,9,116,4', '1,']) expect(() => parseCircle(near, '1m')).toThrow('badPoint');
  for (const within of ['5', '-1km', '1,5km', '5 parsecs'])
    expect(() => parseCircle('0,0', within)).toThrow('badDistance');
});

test('a point that a merge or a copy moves is found at its new place, though their mappings have no index', async () => {
  const jobs = jobsAt(newPlace());
  const idsNear = async (near: string) => (await jobs.search({ near, within: '1km' })).map(({ id }) => id);
  await jobs.upload(csvOf('id,lat,lon', [[1, 10, 10]]), MAPPING);
  await jobs.upload(
    csvOf('id,lat,lon,next', [[1, 20, 20, '30, 30']]),
    MAPPING.replace(/cell: .*/, 'next: { type: string }'),
    { ifExists: 'merge' },
  );
  expect(await idsNear('20,20')).toEqual([1]);
  await jobs.copy('properties: { location: { from: next, type: geo } }');
  expect([await idsNear('20,20'), await idsNear('30,30')]).toEqual([[], [1]]);
});

test('rows that are moved or added in a download are found once it is uploaded, and the others do not change', async () => {
  const place = newPlace();
  const jobs = jobsAt(place);
  await jobs.upload(
    csvOf('id,lat,lon,name', [
      [1, 10, 10, 'moved'],
      [2, 20, 20, 'kept'],
      [3, '', '', 'nowhere'],
    ]),
    `${MAPPING.trimEnd()}\n  words: { type: words, from: [id, name] }`,
  );
  const file = scratch('edited.csv');
  await longshore('download', file, '--kind', 'Item', place.flags);
  fs.writeFileSync(file, `${fs.readFileSync(file, 'utf8').replace('10, 10', '50, 50')}Item(4),,"50, 50",added,\r\n`);
  const { json } = await longshore('upload', file, '--if-exists', 'replace', place.flags);
  expect(json).toMatchObject({ written: 2, skipped: 2 });
  expect((await jobs.search({ near: '50,50', within: '1km' })).map(({ id }) => id)).toEqual([1, 4]);
  expect(await jobs.idsWith('added')).toEqual([4]);
});

test('the command gives distances, and a download keeps their order and the limit', async () => {
  const place = newPlace();
  await jobsAt(place).upload(
    csvOf('id,lat,lon', [
      [1, -17, 179.7],
      [2, -17, -179.99],
      [3, -17, 179.9],
      [4, 17, 0],
    ]),
    MAPPING,
  );
  const circle = ['--kind', 'Item', '--near', '-17,180', '--within', '50km', ...place.flags];
  const { json } = await longshore('search', circle);
  expect(json.entities.map(({ distance }: { distance: number }) => Math.round(distance))).toEqual([
    1063, 10_634, 31_901,
  ]);
  const { json: job } = await longshore('download', scratch('near.csv'), circle, '--limit', '2');
  expect(fs.readFileSync(scratch('near.csv'), 'utf8').match(/Item\(\d\)/g)).toEqual(['Item(2)', 'Item(3)']);
  expect((await longshore('again', job.job, '--print')).stdout).toContain('--within 50km --limit 2');
});
