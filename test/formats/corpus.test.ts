import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { longshore } from '../support/command.ts';
import { fileOf } from '../support/files.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';
import { newPlace } from '../support/places.ts';
import { readAll } from '../support/reading.ts';

const skipped = lacksCorpus();
const filesIn = (folder: string) =>
  skipped ? [] : fs.readdirSync(path.join(corpus, folder)).map((name) => path.parse(name).name);
const jsonAt = (...parts: string[]) => JSON.parse(fs.readFileSync(path.join(corpus, ...parts), 'utf8'));

/** File, encoding, first and last header, rows with something in them. */
const REAL_FILES: [string, string, string, string, number][] = [
  ['encodings/gbk-china-map', 'gbk', 'id', 'Centery', 238],
  ['encodings/gbk-china-grid', 'gbk', 'row', 'code', 34],
  ['encodings/gbk-province-values', 'gbk', 'code', 'value', 3400],
  ['encodings/gbk-province-codes', 'gbk', 'ID', 'PcCode', 34],
  ['encodings/gbk-province-names', 'gbk', 'NAME', 'Value', 33],
  ['encodings/gbk-metro-lines', 'gbk', 'Station_Title', 'Station', 198],
  ['encodings/gbk-hexmap', 'gbk', 'id', 'Name', 238],
  ['encodings/gbk-matrixmap', 'gbk', 'y', 'code', 34],
  ['encodings/gbk-metro-locations', 'gbk', 'Station_Title', 'Subway_Num2', 198],
  ['encodings/gbk-penguins', 'gbk', '企鹅的种类', '观测年份', 344],
  ['encodings/gbk-city-position', 'gbk', 'province', 'lat', 34],
  ['encodings/big5-gdp', 'big5', 'Year', 'Export', 15],
  ['encodings/euckr-district-counts', 'euc-kr', '관서명', '폭력 검거', 31],
  ['encodings/cp1251-election-totals', 'windows-1251', 'link', 'Кожемяко Олег Николаевич', 782],
  ['encodings/cp1252-campaign-events', 'windows-1252', 'Person', 'Snippet', 74],
  ['encodings/utf16-agencies', 'utf-16le', '機關代碼', '舊機關名稱', 99],
  ['encodings/utf8bom-gdp', 'utf-8', '时间', '人均国内生产总值(元)', 74],
  ['encodings/utf8bom-city-position', 'utf-8', 'province', 'lat', 34],
  ['encodings/utf8bom-seoul-cctv', 'utf-8', '기관명', '2016년', 25],
  ['arealist/region', 'utf-8', 'province', 'zipCode', 3178],
  ['arealist/adcodes', 'utf-8', 'adcode', 'latitude', 3511],
];

describe.skipIf(skipped)(`real files${skipped ? ` (${skipped})` : ''}`, () => {
  test.each(REAL_FILES)('%s uploads with no option', async (name, encoding, first, last, count) => {
    const file = path.join(corpus, `${name}.csv`);
    const text = new TextDecoder(encoding, { fatal: true }).decode(fs.readFileSync(file));
    const options = {
      delimiter: name.includes('cp1251') ? ';' : ',',
      record_delimiter: ['\r\r\n', '\r\n', '\n'],
      skip_records_with_empty_values: true,
    };
    const [header, ...rows] = parse(text, options).map((cells, row) =>
      row === 0 ? cells.map((cell) => cell.trim()) : cells,
    );
    expect([header![0], header!.at(-1), rows.length]).toEqual([first, last, count]);

    const place = newPlace();
    expect(await longshore('upload', file, '--kind', 'Item', place.flags)).toMatchObject({
      status: 0,
      json: { written: count, rejected: 0 },
    });
    const stored = await place.read();
    expect(stored).toHaveLength(count);
    // The sandbox allocates rising IDs, so the entities are in the file's order.
    for (const [row, { __key__, ...properties }] of stored.entries()) {
      expect(Object.keys(properties).toSorted()).toEqual(header!.toSorted());
      for (const [column, cell] of rows[row]!.entries()) {
        const value = properties[header![column]!];
        if (typeof value === 'number' || typeof value === 'bigint')
          expect(Number(value)).toBe(Number(cell.replaceAll(',', '')));
        else if (value !== null && typeof value === 'object')
          expect(Object.values(value).toReversed()).toEqual(cell.split(',').map(Number));
        else expect(value).toBe(value === null && cell.trim() === '' ? null : cell);
      }
    }
  });

  test.each([
    ['sjis-weather', 'severalHeaders'],
    ['big5-industry-gdp', 'headerDoubt'],
  ])('%s stops and names the cause', async (name, code) => {
    const result = await longshore('upload', path.join(corpus, 'encodings', `${name}.csv`), '--sandbox');
    expect(result).toMatchObject({ status: 2, json: { error: { code } } });
    expect(result.stderr).toContain('--header-row');
  });

  test('sjis-weather uploads once its rows are named', async () => {
    const place = newPlace();
    await longshore(
      'upload',
      path.join(corpus, 'encodings/sjis-weather.csv'),
      '--kind',
      'Item',
      '--header-row',
      '4',
      '--data-row',
      '6',
      place.flags,
    );
    const stored = await place.read();
    expect(stored).toHaveLength(4018);
    expect(stored[1]).toMatchObject({
      年月日: { time: '2006-01-02T00:00:00.000000Z' },
      '平均気温(℃)': 4,
      '平均気温(℃)_2': 8n,
    });
  });

  test('places with no coordinates get a null point, and postcodes keep their zeros', async () => {
    const place = newPlace();
    const mapping = fileOf(
      'longshore: 1\nkind: Item\nothers: skip\nproperties:\n  at: { type: geo, latitude: latitude, longitude: longitude }',
      'm.yaml',
    );
    const { json } = await longshore(
      'upload',
      path.join(corpus, 'arealist/adcodes.csv'),
      '--mapping',
      mapping,
      place.flags,
    );
    expect((await place.read()).filter(({ at }) => at === null).length + json.rejected).toBe(293);
    await longshore('upload', path.join(corpus, 'arealist/region.csv'), place.flags);
    expect(
      (await place.read('region')).filter(({ zipCode }) => (zipCode as string | null)?.startsWith('0')),
    ).toHaveLength(440);
  });

  test.each(filesIn('csv-spectrum/csvs'))('csv-spectrum: %s', async (name) => {
    const { layout, rows } = await readAll(path.join(corpus, 'csv-spectrum/csvs', `${name}.csv`));
    expect(rows.map((cells) => Object.fromEntries(layout.columns.map((column, at) => [column, cells[at]])))).toEqual(
      jsonAt('csv-spectrum/json', `${name}.json`),
    );
  });

  const csvOf = (name: string) => path.join(corpus, 'csv-test-data/csv', `${name}.csv`);

  // Rows with every cell empty are skipped by design, so a file of nothing else is called empty.
  test.each(filesIn('csv-test-data/json'))('csv-test-data: %s', async (name) => {
    const expected: (string[] | object)[] = jsonAt('csv-test-data/json', `${name}.json`);
    const filled = expected.map((row) => Object.values(row)).filter((cells) => cells.join('') !== '');
    const reading = readAll(csvOf(name), { header: name.startsWith('header-'), quotes: 'strict' });
    if (name === 'all-empty') await expect(reading).rejects.toMatchObject({ problem: { code: 'emptyFile' } });
    else expect((await reading).rows).toEqual(filled);
  });

  test.each(filesIn('csv-test-data/csv').filter((name) => name.startsWith('bad-')))(
    'csv-test-data: %s is refused',
    async (name) => {
      const mapping = fileOf(
        'longshore: 1\nkind: Item\nproperties: { foo: { type: string }, bar: { type: string }, baz: { type: string } }',
        'm.yaml',
      );
      const place = newPlace();
      // By default a quote inside a cell is text, as in 5" pipe.
      const { status } = await longshore(
        'upload',
        csvOf(name),
        '--mapping',
        mapping,
        name === 'bad-unescaped-quote' ? ['--quotes', 'strict'] : [],
        place.flags,
      );
      expect(status).not.toBe(0);
      expect(await place.read()).toEqual([]);
    },
  );
});
