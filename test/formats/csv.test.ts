import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import type { Reading } from '../../common/reading.ts';
import { fileOf, lines } from '../support/files.ts';
import { detect, readAll } from '../support/reading.ts';

const ENCODINGS = ['utf-8', 'gb18030', 'utf-16le', 'utf-16be', 'utf-32le'] as const;
const FIXED: Reading = { columns: ['a', 'b', 'c'], header: false, totalsRow: 'keep' };
const doubtOf = async (text: string, reading = {}) => (await detect(fileOf(text), reading)).doubt?.code;

describe('records', () => {
  // In GBK the second byte of 東 is a pipe, and in UTF-16 上 and • hold a line feed and a quote.
  const cell = fc.string({
    unit: fc.constantFrom('x', ' ', '"', ',', '|', ';', '\t', '\n', '\r', '東', '上', '•', '😀', '\0'),
    maxLength: 5,
  });

  test('any table is read back, in any encoding, dialect and block size', async () => {
    const table = fc.array(
      fc.tuple(
        cell.map((text) => `k${text}`),
        cell,
        cell,
      ),
      { minLength: 1, maxLength: 12 },
    );
    await fc.assert(
      fc.property(
        table,
        fc.constantFrom(...ENCODINGS),
        fc.constantFrom(',', '|', '\t', ';'),
        fc.constantFrom('\n', '\r\n', '\r', '\r\r\n'),
        fc.integer({ min: 1, max: 80 }),
        async (rows, encoding, delimiter, end, blockBytes) => {
          const file = fileOf(
            stringify(rows, { delimiter, record_delimiter: end, quoted_match: /[\r\n]/ }),
            'any.csv',
            encoding,
          );
          expect((await readAll(file, { ...FIXED, encoding, delimiter }, blockBytes)).rows).toEqual(rows);
        },
      ),
      { numRuns: 300 },
    );
  });

  test('any text at all gives the same records for every block size and encoding', async () => {
    const soup = fc.array(cell, { maxLength: 30 }).map((cells) => `x,y,z\n${cells.join('')}`);
    await fc.assert(
      fc.property(
        soup,
        fc.constantFrom(...ENCODINGS),
        fc.constantFrom(',', '|', ', '),
        fc.integer({ min: 1, max: 40 }),
        async (text, encoding, delimiter, blockBytes) => {
          const whole = await readAll(fileOf(text), { ...FIXED, encoding: 'utf-8', delimiter });
          const cut = await readAll(fileOf(text, 'other.csv', encoding), { ...FIXED, encoding, delimiter }, blockBytes);
          expect(cut.records).toEqual(whole.records);
        },
      ),
      { numRuns: 600 },
    );
  });

  test.each<[string, string, unknown[]]>([
    [
      'a quote inside a cell is text',
      'id,item\n1,5" pipe\n2,b',
      [
        ['1', '5" pipe'],
        ['2', 'b'],
      ],
    ],
    [
      'an unclosed quote takes only its own line',
      'id,note\n1,"open\n2,b\n3,c',
      ['unclosedQuote', ['2', 'b'], ['3', 'c']],
    ],
    [
      'a later quoted cell does not close it',
      'id,note\n1,"open\n2,"b"\n3,c',
      ['unclosedQuote', ['2', 'b'], ['3', 'c']],
    ],
    ['text after a closing quote', 'id,note\n1,"a" b\n2,b', ['textAfterQuote', ['2', 'b']]],
    [
      'too few and too many cells',
      'id,a,b\n1,x,y\n2,x\n3,x,y,z\n4,x,y',
      [['1', 'x', 'y'], 'wrongCellCount', 'wrongCellCount', ['4', 'x', 'y']],
    ],
    [
      'empty cells past the last column',
      'id,a\n1,x,\n2,y,,',
      [
        ['1', 'x'],
        ['2', 'y'],
      ],
    ],
    ['a header that comes again', 'id,a\n1,x\nid,a\n2,y', [['1', 'x'], 'repeatedHeader', ['2', 'y']]],
  ])('%s', async (_, text, rows) => {
    expect((await readAll(fileOf(text))).rows).toEqual(rows);
  });

  test('lines are physical lines', async () => {
    const { records } = await readAll(fileOf('id,note\r\n1,"two\r\nlines"\r\n\r\n2,b\r\n'));
    expect(records).toEqual([
      { line: 2, record: ['1', 'two\r\nlines'] },
      { line: 4, record: null },
      { line: 5, record: ['2', 'b'] },
    ]);
  });

  test.each([
    ['utf-8', [0xff]],
    ['gb18030', [0x81]],
    ['utf-16le', [0x00, 0xd8]],
  ] as const)('bad bytes in %s reject one row', async (encoding, bad) => {
    const bytes = Buffer.concat([
      iconv.encode('id,name\n1,北京\n2,', encoding),
      Buffer.from(bad),
      iconv.encode('\n3,上海\n', encoding),
    ]);
    expect((await readAll(fileOf(bytes), { encoding })).rows).toEqual([['1', '北京'], 'badBytes', ['3', '上海']]);
  });

  test('a UTF-16 file cut in the middle of a character rejects its last row', async () => {
    const bytes = iconv.encode('\ufeffid,name\n1,北京\n2,上海', 'utf-16le');
    expect((await readAll(fileOf(bytes.subarray(0, -1)))).rows).toEqual([['1', '北京'], 'badBytes']);
  });

  test('a stray quote before 9 MB of rows costs one row', async () => {
    const { rows } = await readAll(
      fileOf(lines('id,note', 9000, (row) => (row === 1 ? '1,"open' : `${row},${'x'.repeat(1000)}`))),
    );
    expect(rows.filter((row) => typeof row === 'string')).toEqual(['unclosedQuote']);
    expect(rows).toHaveLength(9000);
  });

  test('lines that each open a quote are not scanned again and again', async () => {
    const { rows } = await readAll(fileOf(`x,y,z\n1,2,3\n${'a","b\n'.repeat(200_001)}`), {
      delimiter: ',',
      headerRow: 1,
    });
    expect(rows.filter((row) => row === 'unclosedQuote')).toHaveLength(200_001);
  });

  test('an oversized row is rejected, and a line past all reason refuses the file', async () => {
    const withLine = (megabytes: number) =>
      fileOf(`${lines('id,note', 40, (row) => `${row},x`)}41,${'x'.repeat(megabytes * 2 ** 20)}\n42,x\n`);
    expect((await readAll(withLine(9))).rows.slice(-2)).toEqual(['recordTooLong', ['42', 'x']]);
    await expect(readAll(withLine(65))).rejects.toMatchObject({ problem: { code: 'lineTooLong' } });
  });
});

describe('detection', () => {
  const ROWS = [
    ['1', 'Oslo', '2024-03-15'],
    ['2', 'Rome, Italy', '2024-11-02'],
    ['3', 'Bern', '2024-12-24'],
  ];
  const table = (options = {}) => stringify([['id', 'city', 'seen'], ...ROWS], options);

  test.each([
    ['semicolons', table({ delimiter: ';' })],
    ['tabs', table({ delimiter: '\t' })],
    ['pipes', table({ delimiter: '|' })],
    ['a space after each comma', table({ delimiter: ', ', quoted_match: /,/ })],
    ['every cell quoted', table({ quoted: true })],
    ['old Mac line ends', table({ record_delimiter: '\r' })],
    ['two kinds of line end', table().replace('\n', '\r\n')],
    ['a title and an empty line', `Cities seen\n\n${table()}`],
    ['a title padded by a spreadsheet', `Cities seen,,\n,,\n${table()}`],
    ['details of the export', `Exported by,Accounts\nDate,2024-12-31\n\n${table()}`],
    ["Excel's separator line", `sep=;\r\n${table({ delimiter: ';' })}`],
    ['empty rows', `${table().replace('\n2', '\n\n,,\n   \n2')},,\n,,\n`],
    ['spaces around the names', table().replace('id,city,seen', 'id ,city , seen')],
  ])('%s', async (_, text) => {
    const { layout, rows } = await readAll(fileOf(text));
    expect(layout.columns).toEqual(['id', 'city', 'seen']);
    expect(rows).toEqual(ROWS);
  });

  test.each<[string, string, string[], number]>([
    ['no header', stringify(ROWS), ['column_1', 'column_2', 'column_3'], 3],
    ['blank and repeated names', 'name,name,,name_2\na,b,1,c', ['name', 'name_3', 'column_3', 'name_2'], 1],
    ['years as names', 'country,2019,2020\nNorway,5,6\nItaly,60,59', ['country', '2019', '2020'], 2],
    ['a header that is mostly blank', 'name,,,\na,1,2,3\nb,4,5,6', ['name', 'column_2', 'column_3', 'column_4'], 2],
    ['only text', 'first,last\nAda,King\nAlan,Turing', ['first', 'last'], 2],
    ['decimal commas between semicolons', 'a;b\n1,5;2,5\n3,5;4,5', ['a', 'b'], 2],
    ['decimal commas and no header', '1,5;2,5\n3,5;4,5', ['column_1', 'column_2'], 2],
    ['one column of decimal commas', 'price\n1,5\n2,25\n3', ['price'], 3],
    ['lists inside cells', 'id,tags\n1,a;b;c\n2,d;e;f\n3,g;h;i', ['id', 'tags'], 3],
    ['one column', 'word\ncoração\nmaçã', ['word'], 2],
  ])('%s', async (_, text, columns, count) => {
    const { layout, rows } = await readAll(fileOf(text));
    expect(layout.columns).toEqual(columns);
    expect(rows.filter((row) => Array.isArray(row))).toHaveLength(count);
  });

  test.each<[string, string, Reading]>([
    [
      'severalHeaders',
      'city,area,height\n,km2,m\nOslo,454,23\nRome,1285,21\nBern,52,540',
      { headerRow: 1, dataRow: 3 },
    ],
    ['totalsRow', 'city,area\nOslo,454\nRome,1285\nBern,52\nTotal,1791\n', { totalsRow: 'skip' }],
    ['delimiterDoubt', 'name\nKing, Ada\nTuring, Alan\nHopper, Grace', { delimiter: '\t' }],
    ['headerDoubt', 'Areas\n\nOslo,454,23\nRome,1285,21\nBern,52,540', { header: false, dataRow: 3 }],
  ])('%s is asked about, and then settled', async (code, text, answer) => {
    expect(await doubtOf(text)).toBe(code);
    expect((await readAll(fileOf(text), answer)).rows.filter((row) => Array.isArray(row))).toHaveLength(3);
  });

  test.each([
    ['emptyFile', '', 'a.csv'],
    ['notText', '%PDF- a workbook', 'a.csv'],
    ['unknownFormat', 'a,b', 'a.doc'],
    ['brokenHeader', 'id,"name\n1,a\n2,b', 'a.csv'],
  ])('%s', async (code, text, name) => {
    await expect(readAll(fileOf(text, name))).rejects.toMatchObject({ problem: { code } });
  });
});
