import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { timestampFromText } from '../../main/datastore/value-text.ts';
import { makeValue } from '../../main/datastore/values.ts';
import { compileDatePattern, readUnixTime } from '../../main/mapping/cells/date-patterns.ts';
import { compileDateFormat } from '../../main/mapping/output/date-format.ts';
import { compileNumberFormat } from '../../main/mapping/output/number-format.ts';
import { longshore } from '../support/command.ts';
import { scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';
import { integer, string } from '../support/values.ts';
import { mappingFile, rowsIn } from './support.ts';

const TIME = timestampFromText('2024-03-04T00:06:07.012345Z')!;

test.each([
  ['yyyy年M月d日 HH:mm', 'Asia/Shanghai', '2024年3月4日 08:06'],
  ["EEE, d MMM yy 'at' h:mm a", 'UTC', 'Mon, 4 Mar 24 at 12:06 AM'],
  ['EEEE MMMM dd ss.SSS Z', 'America/St_Johns', 'Sunday March 03 07.012 -0330'],
  ['XXX', 'UTC', 'Z'],
  ['unix-millis', 'UTC', '1709510767012.345'],
])('the date format %s in %s', (pattern, zone, expected) => {
  expect(compileDateFormat(pattern, zone)(TIME)).toBe(expected);
});

test('a date is read back by the pattern that wrote it, in any zone', async () => {
  const pattern = 'dd MMMM yyyy hh:mm:ss.SSSSSS a XXX';
  const zones = ['UTC', 'Europe/Amsterdam', 'Australia/Lord_Howe'].map((zone) => compileDateFormat(pattern, zone));
  const time = fc.record({
    seconds: fc.integer({ min: -6e10, max: 25e10 }),
    nanos: fc.nat(999_999).map((micros) => micros * 1000),
  });
  const property = fc.property(time, fc.constantFrom(...zones), (given, write) => {
    const readings = [
      compileDatePattern(pattern)(write(given))!,
      readUnixTime(compileDateFormat('unix-seconds')(given), 0)!,
    ];
    for (const { wallSeconds, nanos, offset } of readings)
      expect({ seconds: wallSeconds - offset!, nanos }).toEqual({ ...given });
  });
  await fc.assert(property, { seed: 7 });
});

test.each<[string, number | bigint, string]>([
  ['#,##0.00', -1234567.891, '-1,234,567.89'],
  ['0.00', 1.005, '1.01'],
  ['0.00', -0.001, '0.00'],
  ['0.##', 2.5, '2.5'],
  ['0000', 42, '0042'],
  ['0.0%', 0.1234, '12.3%'],
  ['$#,##0', -9_223_372_036_854_775_807n, '-$9,223,372,036,854,775,807'],
  ['0', 1e21, '1000000000000000000000'],
  ['0.0', NaN, 'NaN'],
])('the number format %s writes %s as %s', (pattern, number, expected) => {
  expect(compileNumberFormat(pattern)(number)).toBe(expected);
});

async function shop() {
  const place = newPlace();
  const properties = {
    at: makeValue('timestamp', timestampFromText('2024-03-04T16:00:00Z')!),
    price: makeValue('double', 1395.5),
    stock: integer(2500),
    tags: makeValue('array', [string('a'), string('b')]),
  };
  await place.put([{ key: 'Shop("s1")/Item(7)', properties }]);
  return {
    place,
    download: (...flags: string[]) => longshore('download', scratch('out.csv'), '--kind', 'Item', flags, place.flags),
  };
}

test('formats need no mapping, and the file is read back by them', async () => {
  const { place, download } = await shop();
  const before = await place.read();
  await download(
    '--date-format',
    'dd/MM/yyyy',
    '--zone',
    'Asia/Shanghai',
    '--number-format',
    '#,##0.00',
    '--decimal',
    'comma',
    '--output-format',
    'stock=#,##0',
  );
  expect(rowsIn(scratch('out.csv'))[1]!.slice(1, 4)).toEqual(['05/03/2024', '1.395,50', '2.500']);
  expect((await longshore('upload', scratch('out.csv'), '--if-exists', 'replace', place.flags)).status).toBe(0);
  expect(await place.read()).toEqual(before);
});

test('output columns take keys and lists apart, and keep their types in JSON', async () => {
  const { place } = await shop();
  const mapping = mappingFile(`outputOnly: true
output:
  - { column: id, from: __key__, part: id }
  - { column: shop, from: __key__, part: id, depth: 0 }
  - { column: by, from: __key__, part: type }
  - { column: year, from: at, format: yyyy }
  - { column: last, from: tags, item: -1, steps: [upper] }
  - { column: tags, separator: ' | ' }
  - { column: label, template: '{stock} at {price}' }
  - { column: origin, value: 007 }
  - { column: missing }`);
  await longshore('download', scratch('out.ndjson'), '--kind', 'Item', mapping, place.flags);
  expect(fs.readFileSync(scratch('out.ndjson'), 'utf8')).toBe(
    '{"id":7,"shop":"s1","by":"id","year":"2024","last":"B","tags":"a | b","label":"2500 at 1395.5","origin":"007","missing":null}\n',
  );
});

test('a format that is misspelt is refused before anything is read', async () => {
  const { download } = await shop();
  const { status, json } = await download('--date-format', 'YYYY-MM-DD');
  expect([status, JSON.stringify(json)]).toEqual([2, expect.stringContaining('badOutputFormat')]);
});
