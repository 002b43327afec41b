import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { PropertyType } from '../../common/mapping.ts';
import type { Layout } from '../../common/reading.ts';
import { doubleText, timestampText } from '../../main/datastore/value-text.ts';
import { membersOf } from '../../main/formats/compression/zip.ts';
import { xlsxReader } from '../../main/formats/xlsx/reader.ts';
import { SharedStrings } from '../../main/formats/xlsx/shared-strings.ts';
import { xlsxWriter } from '../../main/formats/xlsx/writer.ts';
import { int64, text } from '../support/arbitraries.ts';
import { fileOf } from '../support/files.ts';
import { detect } from '../support/reading.ts';
import { editInLibreOffice, lacksLibreOffice, readWorkbook, row, workbookOf } from '../support/workbook.ts';
import { zipOf } from '../support/zip.ts';

const failing = (code: string, more = {}) => ({ problem: { code, ...more } });

/** The text and the sort of one cell, or the problem with its row. */
async function read(cell: string, extras: Parameters<typeof workbookOf>[1] = {}) {
  const { records } = await readWorkbook(await workbookOf({ a: row('id', 'x') + row(1, cell) }, extras), {
    headerRow: 1,
  });
  const content = records[0]!.content!;
  return 'cells' in content ? [content.cells[1], content.sorts[1]] : content;
}

describe('cells', () => {
  test.each<[stored: string, format: number | string, text: string, sort: string]>([
    ['2.2999999999999998', 0, '2.3', 'j'],
    ['0.30000000000000004', 0, '0.3', 'j'],
    ['0.12345678901234566', 0, '0.12345678901234566', 'j'],
    ['9007199254740993', 0, '9007199254740993', 'j'],
    ['1.10101199003074E+17', 1, '1.10101199003074e+17', 'j'],
    ['1.5E-3', 0, '0.0015', 'j'],
    ['19', 2, '19.00', 'j'],
    ['1395.125', '"$"#,##0.00;[Red]\\-0', '1395.125', 'j'],
    ['0.15', '0.00%', '0.15', 'j'],
    ['5', '0 "days"', '5', 'j'],
    ['5', '[Red]General', '5', 'j'],
    ['5', '0.0 m', '5.0', 'j'],
    ['501', '00000', '00501', 'l'],
    ['90210', '00000', '90210', 'j'],
    ['1234567', '00000', '1234567', 'j'],
    ['78051120', '000\\-00\\-0000', '078-05-1120', 'l'],
    ['45351', 14, '2024-02-29', 'l'],
    ['45351', 31, '2024-02-29', 'l'],
    ['45351', 22, '2024-02-29T00:00:00', 'l'],
    ['45351.75', 'yyyy"年"m"月"d"日"', '2024-02-29T18:00:00', 'l'],
    ['45351.5445037384', '[$-409]d/m/yy h:mm:ss.000 AM/PM;@', '2024-02-29T13:04:05.123', 'l'],
    ['45351.99999999999', 22, '2024-03-01T00:00:00', 'l'],
    ['0.5', 20, '12:00:00', 'l'],
    ['1.125', '[h]:mm', '27:00:00', 'l'],
    ['1', 14, '1900-01-01', 'l'],
    ['59', 14, '1900-02-28', 'l'],
    ['61', 14, '1900-03-01', 'l'],
    ['-1', 14, '1899-12-29', 'l'],
    ['20240229', 14, '20240229', 'j'],
  ])('%s formatted %s is %s', async (stored, format, ...shown) => {
    expect(await read(`<c s="1"><v>${stored}</v></c>`, { formats: [format] })).toEqual(shown);
  });

  test('days count from 1904 where the workbook says so', async () => {
    const extras = { formats: [14], settings: '<workbookPr date1904="1"/>' };
    expect(await read('<c s="1"><v>43889</v></c>', extras)).toEqual(['2024-02-29', 'l']);
  });

  test.each([
    ['<c t="b"><v>1</v></c>', ['true', 'j']],
    ['<c t="d"><v>2024-02-29T01:02:03</v></c>', ['2024-02-29T01:02:03', 'l']],
    ['<c><f>1/3</f><v>0.33333333333333331</v></c>', ['0.333333333333333', 'j']],
    ['<c t="str"><f>""</f><v></v></c>', ['', 'l']],
    ['<c t="s"><v>0</v></c>', ['東京 タワー', 'l']],
    ['<c t="s"><v>1</v></c>', ['a\r\n_x0041_<', 'l']],
    ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', { code: 'cellError', cell: 'B2', value: '#DIV/0!' }],
    ['<c><f>A2</f><v></v></c>', { code: 'formulaUnworked', cell: 'B2' }],
    ['<c t="str"><f>A2</f></c>', { code: 'formulaUnworked', cell: 'B2' }],
  ])('%s', async (cell, expected) => {
    const strings = [
      '<r><rPr><b/></rPr><t>東京</t></r>\n<r><t xml:space="preserve"> タワー</t></r><rPh><t>トウキョウ</t></rPh>',
      '<t>a_x000D_\n_x005F_x0041_&lt;</t>',
    ];
    expect(await read(cell, { strings })).toEqual(expected);
  });

  test('the 0 that a program puts for a formula is not taken for its value', async () => {
    const cell = '<c><f>A2*2</f><v>0</v></c>';
    expect(await read(cell)).toEqual(['0', 'j']);
    expect(await read(cell, { settings: '<calcPr fullCalcOnLoad="1"/>' })).toMatchObject({ code: 'formulaUnworked' });
  });

  test('shared strings are the same in memory and past it', async () => {
    const texts = Array.from({ length: 20_000 }, (_, at) => `北京𠀀${at}`);
    const file = await workbookOf({ a: '' }, { strings: texts.map((each) => `<t>${each}</t>`) });
    const part = (await membersOf(file)).find(({ name }) => name === 'xl/strings.xml');
    await using strings = new SharedStrings(file, part, 10_000);
    await strings.readThrough(Infinity);
    expect([...texts, ''].map((_, at) => strings.at(at))).toEqual([...texts, undefined]);
  });
});

describe('the table in a sheet', () => {
  const DATA = [
    [1, 'Ann', 3.5],
    [2, 'Bo', 4.5],
    [3, 'Cy', 5.5],
  ];
  const HEADER = ['id', 'name', 'score'];
  const rowsOf = (table: (string | number)[][]) => table.map((cells) => row(...cells)).join('');

  test.each(
    Object.entries({
      plain: [HEADER, ...DATA],
      'no header': DATA,
      titles: [['Scores'], ['Exported by', 'Ann'], [], HEADER, ...DATA],
      'blank and repeated headings': [[' id ', '', 'id'], ...DATA],
      'two headers': [HEADER, ['no.', '', 'points'], ...DATA],
      totals: [HEADER, ...DATA, [], ['Total', '', 13.5]],
      margin: [[], ...[HEADER, ...DATA].map((cells) => ['', ...cells])],
    }),
  )('is found as in its CSV: %s', async (_, table) => {
    const width = Math.max(...table.map((cells) => cells.length));
    const csv = table.map((cells) => `${Array.from({ length: width }, (_, at) => cells[at] ?? '').join()}\n`).join('');
    const { layout, doubt } = await detect(fileOf(csv));
    const sheet = await readWorkbook(await workbookOf({ a: rowsOf(table) }));
    expect([sheet.columns, sheet.source.headerRow, sheet.doubt]).toEqual([layout.columns, layout.headerRow, doubt]);
  });

  test('a last row that adds up a column is a total, with no label', async () => {
    const file = await workbookOf({ a: rowsOf([HEADER, ...DATA, ['', '', '<c><f>SUM(C2:C4)</f><v>13.5</v></c>']]) });
    expect((await readWorkbook(file)).doubt?.code).toBe('totalsRow');
    expect((await readWorkbook(file, { totalsRow: 'skip' })).rows.at(-1)).toBeNull();
    expect((await readWorkbook(file, { totalsRow: 'keep' })).rows.at(-1)).toEqual(['', '', '13.5']);
  });

  test('sparse cells keep their places, and a late one adds a column', async () => {
    const sparse = '<row r="900"><c r="C900"><v>7</v></c></row><row r="901"><c r="A901" s="1"/></row>';
    const late = '<row r="905"><c r="E905"><v>8</v></c></row>';
    const table = rowsOf([HEADER, ...Array(5000).fill(DATA[0])]).replace(/$/, (sparse + late).replaceAll('90', '990'));
    const { records, rows, columns } = await readWorkbook(await workbookOf({ a: table }));
    expect(columns).toEqual([...HEADER, 'column_4', 'column_5']);
    expect(rows.slice(-2)).toEqual([
      ['', '', '7'],
      ['', '', '', '', '8'],
    ]);
    expect(records.slice(-2).map(({ line }) => line)).toEqual([9900, 9905]);
  });

  test('empty and hidden sheets and notes are passed over, and a choice among others is asked for', async () => {
    const sheets = {
      Empty: '',
      Notes: row('Read me') + row('first'),
      Lists: row('x', 'y'),
      People: rowsOf([HEADER, ...DATA]),
    };
    expect(await readWorkbook(await workbookOf(sheets, { hidden: ['Lists'] }))).toMatchObject({
      columns: HEADER,
      doubt: undefined,
    });
    const file = await workbookOf(sheets);
    expect((await readWorkbook(file)).doubt).toMatchObject({ code: 'sheetDoubt', choices: ['Lists', 'People'] });
    expect(await readWorkbook(file, { sheet: 'people' })).toMatchObject({ columns: HEADER, doubt: undefined });
    await expect(readWorkbook(file, { sheet: 'x' })).rejects.toMatchObject(failing('noSuchSheet'));
  });

  test('a further sheet with other columns is refused', async () => {
    const file = await workbookOf({
      a: rowsOf([HEADER, ...DATA]),
      'a (cont. 2)': rowsOf([
        ['id', 'score'],
        [4, 1],
      ]),
    });
    await expect(readWorkbook(file)).rejects.toMatchObject(failing('sheetsDiffer'));
  });
});

test('what is not a sound workbook is named for what it is', async () => {
  const whole = fs.readFileSync(await workbookOf({ a: row('x') }));
  for (const [content, code] of [
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'oldWorkbook'],
    ['a,b\n1,2\n', 'notAWorkbook'],
    [await zipOf({ mimetype: 'application/vnd.oasis.opendocument.spreadsheet' }), 'notAWorkbook'],
    [whole.subarray(0, -40), 'zipDamaged'],
  ] as const) {
    await expect(readWorkbook(fileOf(content, 'a.xlsx'))).rejects.toMatchObject(failing(code));
  }
  for (const rest of [
    '<row><c><v>1</c></row>',
    row('<c t="s"><v>9</v></c>'),
    row('<c r="B3"><v>1</v></c>', '<c r="A3"><v>1</v></c>'),
    row('<c r="ZZZZ3"><v>1</v></c>'),
    row('&outside;'),
    '<a>'.repeat(200) + '</a>'.repeat(200),
  ]) {
    const file = await workbookOf({ a: row('x') + row(1) + rest });
    await expect(readWorkbook(file)).rejects.toMatchObject(failing('workbookDamaged', { row: 2 }));
  }
});

test('one long string shared by a great many cells is refused', async () => {
  const file = await workbookOf(
    { a: row('<c t="s"><v>0</v></c>').repeat(50_000) },
    { strings: [`<t>${'a'.repeat(30_000)}</t>`] },
  );
  await expect(readWorkbook(file)).rejects.toMatchObject(failing('expandsTooFar'));
});

test('the rejects workbook holds the rows as they were, and keeps the first line through a retry', async () => {
  const sheet =
    row('id', 'x', 'y') + row(1.5, '=1+1', '<c t="b"><v>0</v></c>') + row(2, '', '<c t="e"><v>#N/A</v></c>');
  let read = await readWorkbook(await workbookOf({ a: `<row/><row/>${sheet}` }));
  for (const reason of ['first', '=second']) {
    const { records, columns } = read;
    const rejects = records.map(({ line, raw }) => ({ line, column: 'x', reason, raw: Buffer.from(raw) }));
    const chunks = xlsxReader.rejectsFile({ columns } as Layout, ReadableStream.from(rejects));
    read = await readWorkbook(fileOf(await buffer(chunks), 'rejects.xlsx'));
    expect(read.columns).toEqual(['__line__', '__column__', '__reason__', 'id', 'x', 'y']);
    expect(read.rows).toEqual([
      ['4', 'x', reason, '1.5', '=1+1', 'false'],
      { code: 'cellError', cell: 'F3', value: '#N/A' },
    ]);
  }
});

describe('writing', () => {
  async function written(types: PropertyType[], runs: string[][][], kind = 'Item') {
    const table = { kind, columns: types.map((type, at) => ({ name: `c${at}`, type })), writing: {} };
    const encode = xlsxWriter.encoder(table);
    const encoded = new Map([...new Set(runs)].map((rows) => [rows, { bytes: encode(rows), rows: rows.length }]));
    const file = xlsxWriter.file(table, ReadableStream.from(runs.map((rows) => encoded.get(rows)!)));
    return fileOf(await buffer(file), 'out.xlsx');
  }
  const TYPES: PropertyType[] = ['integer', 'double', 'boolean', 'timestamp', 'string'];
  const AWKWARD = [
    '_x0041_',
    '_x41_',
    '_x005F_x000D_',
    '_x005F_',
    ' a\n\n b ',
    'a\tb',
    'a\tb\nc',
    '\n',
    '#N/A',
    '\uffff',
    '\x85\u2028',
    'a\r\nb',
  ];
  const rowsWith = (isFit: (cell: string) => boolean) =>
    fc.sample(
      fc.tuple(
        fc.oneof(int64, fc.maxSafeInteger(), fc.bigInt(-(10n ** 15n), 10n ** 15n)).map(String),
        fc
          .oneof(
            fc.double(),
            fc.tuple(fc.integer(), fc.nat(12)).map(([digits, places]) => digits / 10 ** places),
          )
          .map(doubleText),
        fc.constantFrom('true', 'false', '', '{"nullValue":null}'),
        fc
          .tuple(fc.integer({ min: -2.4e9, max: 8e9 }), fc.constantFrom(0, 1e6, 999e6, 123_456_000))
          .map(([seconds, nanos]) => timestampText({ seconds, nanos })),
        fc.oneof(text, fc.constantFrom(...AWKWARD)).filter(isFit),
      ),
      { seed: 1, numRuns: 1500 },
    );

  test('every cell is read back as it was written', async () => {
    const rows = await rowsWith(() => true);
    expect((await readWorkbook(await written(TYPES, [[], rows]), { headerRow: 1 })).rows).toEqual(rows);
  });

  test.skipIf(lacksLibreOffice())('and after LibreOffice has saved it', { timeout: 120_000 }, async () => {
    const rows = await rowsWith((cell) => !xlsxWriter.capacity({}).unfit!.test(cell));
    const saved = editInLibreOffice(await written(TYPES, [rows]));
    expect((await readWorkbook(saved, { headerRow: 1 })).rows).toEqual(rows);
  });

  test('numbers are numbers only where a spreadsheet keeps every digit', async () => {
    const rows = [
      ['999999999999999', '3.0', 'true'],
      ['1000000000000001', '0.1234567890123456', ''],
    ];
    const { records } = await readWorkbook(await written(TYPES.slice(0, 3), [rows]), { headerRow: 1 });
    expect(records.map(({ content }) => content)).toMatchObject([{ sorts: 'jjj' }, { sorts: 'lll' }]);
  });

  test('rows past the limit go on in another sheet, and are read as one table', { timeout: 120_000 }, async () => {
    const run = Array.from({ length: 1025 }, (_, at) => [String(at)]);
    const file = await written(
      ['integer'],
      [...Array(1023).fill(run), [['-1']]],
      "'A/very long kind name that goes on",
    );
    const source = await xlsxReader.open(file, {}, false);
    let [count, last] = [0, {}];
    for await (const { rows } of source.batches) [count, last] = [count + rows.length, rows.at(-1) ?? last];
    expect([count, last]).toMatchObject([1_048_576, { line: 1_048_578, content: { cells: ['-1'] } }]);
    expect(source).toMatchObject({ doubt: undefined, parts: [{ choices: ['_A_very long kind name that goe'] }] });
  });

  test('a file that is given up stops taking rows', async () => {
    const rows = await rowsWith(() => true);
    const table = { kind: 'a', columns: TYPES.map((type) => ({ name: type, type })), writing: {} };
    const run = { bytes: xlsxWriter.encoder(table)(rows), rows: rows.length };
    let isClosed = false;
    async function* endless() {
      try {
        for (;;) yield run;
      } finally {
        isClosed = true;
      }
    }
    let size = 0;
    for await (const { length } of xlsxWriter.file(table, endless())) if ((size += length) > 200_000) break;
    expect(isClosed).toBe(true);
  });

  test('a failure of the rows is the failure of the file', async () => {
    async function* runs() {
      yield { bytes: Buffer.from('<row/>'), rows: 1 };
      throw new Error('stopped');
    }
    await expect(buffer(xlsxWriter.file({ kind: 'a', columns: [], writing: {} }, runs()))).rejects.toThrow('stopped');
  });
});
