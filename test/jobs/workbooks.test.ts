import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { valuesIn } from '../support/arbitraries.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';
import { integer, string } from '../support/values.ts';
import { editInLibreOffice, lacksLibreOffice, readWorkbook, row, workbookOf } from '../support/workbook.ts';

const SLOW = { timeout: 180_000 };
const time = (iso: string, micros = 0) =>
  makeValue('timestamp', { seconds: Date.parse(iso) / 1000, nanos: micros * 1000 });

test.skipIf(lacksLibreOffice())('a download edited in LibreOffice goes back with only the edits', SLOW, async () => {
  const [place, expected] = [
    newPlace('sandbox', { namespace: 'edited' }),
    newPlace('sandbox', { namespace: 'expected' }),
  ];
  const anything = await fc.sample(valuesIn({ project: 'other', database: '', namespace: '' }).value, {
    seed: 1,
    numRuns: 200,
  });
  const entities = anything.map((any, at) => ({
    key: `Item(${at + 1})`,
    properties: {
      any,
      big: integer(2n ** 62n + BigInt(at)),
      code: string(['007', '=1+1', '1e5', 'a\r\nb', ' 北京 ', '2024-01-02', '_x005F_x0041_'][at % 7]!),
      done: makeValue('boolean', at % 2 === 0),
      price: makeValue('double', at / (at % 2 ? 7 : 4)),
      when: time('2024-02-29T13:04:05Z', [0, 123_000, 123_456][at % 3]),
    },
  }));
  await place.put(entities);
  const file = scratch('Item.xlsx');
  expect(await longshore('download', file, '--kind', 'Item', place.flags)).toMatchObject({ status: 0 });

  editInLibreOffice(file, { D2: '0042', E3: 'TRUE', F4: '=1.1*3', F5: '12', G8: '2025-06-07 08:09:10', C9: '5' });
  entities[0]!.properties.code = string('0042');
  entities[1]!.properties.done = makeValue('boolean', true);
  entities[2]!.properties.price = makeValue('double', 3.3);
  entities[3]!.properties.price = makeValue('double', 12);
  entities[6]!.properties.when = time('2025-06-07T08:09:10Z');
  entities[7]!.properties.big = integer(5);
  await expected.put(entities);

  const upload = await longshore('upload', file, '--if-exists', 'replace', place.flags);
  expect(totalsOf(upload)).toEqual({ read: 200, written: 6, skipped: 194, rejected: 0 });
  const stored = await place.read();
  expect(stored[0]).toMatchObject({ code: '0042', big: 2n ** 62n });
  expect(stored).toEqual(await expected.read());
});

test.skipIf(lacksLibreOffice())('rejected rows are corrected in their workbook and sent again', SLOW, async () => {
  const place = newPlace('sandbox', { namespace: 'retried' });
  const error = '<c t="e"><v>#DIV/0!</v></c>';
  const file = await workbookOf(
    { a: row('id', 'n') + row(1, 1.5) + row(2, error) + row(3, error) },
    {},
    'in/Item.xlsx',
  );
  const first = await longshore('upload', file, '--key', 'id', place.flags);
  expect(first).toMatchObject({ status: 3, json: { written: 1, rejected: 2 } });

  editInLibreOffice(first.json.rejectsFile, { E2: '2.125' });
  const second = await longshore('retry', first.json.job);
  expect(second).toMatchObject({ status: 3, json: { written: 1, rejected: 1 } });
  expect(await place.read()).toMatchObject([{ n: 1.5 }, { n: 2.125 }]);
  expect((await readWorkbook(second.json.rejectsFile)).records[0]!.raw).toContain('["4",');
});

test('nothing is uploaded from a workbook that fails its checksum', async () => {
  const place = newPlace('sandbox', { namespace: 'damaged' });
  const file = await workbookOf({ a: row('id', 'n') + row(1, 2).repeat(5000) }, {}, 'bad/Item.xlsx');
  const zip = fs.readFileSync(file);
  zip.writeUInt32LE(1, zip.lastIndexOf('PK\x01\x02') + 16);
  fs.writeFileSync(file, zip);
  expect(await longshore('upload', file, place.flags)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('zipChecksum'),
  });
  expect(await place.read()).toEqual([]);
});

test('a value too long for a cell rejects its entity', async () => {
  const place = newPlace('sandbox', { namespace: 'long' });
  await place.put(
    [32_000, 32_768].map((length) => ({
      key: `Item(${length})`,
      properties: { a: string('a'.repeat(length), false) },
    })),
  );
  const download = await longshore('download', scratch('long.xlsx'), '--kind', 'Item', place.flags);
  expect(download).toMatchObject({ status: 3, json: { written: 1, rejected: 1 } });
});
