import fs from 'node:fs';
import path from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { SaxesParser } from 'saxes';
import bunzip from 'unbzip2-stream';
import { describe, expect, test } from 'vitest';
import { readableAs } from '../../common/encodings.ts';
import type { Reading } from '../../common/reading.ts';
import { MAX_RECORD_LENGTH } from '../../main/formats/documents/input.ts';
import { UNFIT } from '../../main/formats/xml/names.ts';
import { xmlReader } from '../../main/formats/xml/reader.ts';
import { xmlWriter } from '../../main/formats/xml/writer.ts';
import { readWith, rejectsOf, type Row, tableOf, writeWith } from '../support/documents.ts';
import { fileOf } from '../support/files.ts';
import { corpus, lacksCorpus } from '../support/needs.ts';

const read = (content: string | Uint8Array, reading?: Reading) => readWith(xmlReader, content, reading);
const row = (n: number | string) => `<row><n>${n}</n></row>`;
const TWO = [{ n: '1' }, { n: '2' }];

describe('cells', () => {
  test.each<[string, Row]>([
    ['<r id="1"><a><b c="2">x</b></a></r>', { '@id': '1', 'a/b/@c': '2', 'a/b': 'x' }],
    ['<r>\n <a> x&#13;\r\n</a>\n <b/>\n <c d="1"/>\n</r>', { a: ' x\r\n', b: '', 'c/@d': '1' }],
    ['<r><a>x<![CDATA[<&]]><!-- no -->&lt;</a></r>', { a: 'x<&<' }],
    ['<r><p>An <b>odd</b> <i>one</i>.</p></r>', { p: 'An odd one.', 'p/b': 'odd', 'p/i': 'one' }],
    ['<r unit="kg">5</r>', { '@unit': 'kg', '#text': '5' }],
    ['<r xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><a i:nil="true"/></r>', { a: null }],
    ['<r><t>a</t><x>1</x><t>b</t></r>', { t: ['a', 'b'], x: '1' }],
    [
      '<r><p><a>1</a></p><p i="9"><b>2</b></p><p/></r>',
      { 'p/a': ['1', '', ''], 'p/@i': ['', '9', ''], 'p/b': ['', '2', ''] },
    ],
    [
      '<r><p><m>a</m><m>b</m><n>1</n></p><p><n>2</n><m>c</m></p></r>',
      { 'p/m': ['a', 'b', 'c'], 'p/n': ['1', '', '2'] },
    ],
    [
      '<r xmlns="u" xmlns:a="v" xmlns:b="v"><t>1</t><a:t>2</a:t><a:x>3</a:x><b:x>4</b:x></r>',
      { t: '1', 'a:t': '2', x: ['3', '4'] },
    ],
    ['<r><a><b>1</b></a><a_x002F_b>2</a_x002F_b></r>', { 'a/b': ['1', '2'] }],
    ['<r __proto__="1"><constructor>2</constructor></r>', { '@__proto__': '1', constructor: '2' }],
  ])('of %j', async (record, cells) => {
    const found = await read(`<all>${record}</all>`, { records: '/all/r' });
    expect(found.records).toEqual([cells]);
    expect(found.rows[0]!.raw).toBe(record);
    expect(await read(await rejectsOf(xmlReader, found))).toMatchObject({ records: [cells], doubt: undefined });
  });

  test('an empty group is not a column', async () => {
    const { columns } = await read('<all><r><n>1</n><tags>\n</tags></r><r><tags><tag>a</tag></tags></r></all>');
    expect(columns).toEqual(['n', 'tags/tag']);
  });

  test('a rejects file keeps the prefixes and entities of its source', async () => {
    const found = await read(
      '<!DOCTYPE a [<!ENTITY co "A &#38;#38; B"><!ENTITY full "&co; Ltd">]><a xmlns:d="v"><r><t>1</t></r><r><d:t>&full;</d:t></r></a>',
    );
    const rejects = await rejectsOf(xmlReader, { ...found, rows: found.rows.slice(1) });
    expect((await read(rejects)).records).toEqual([{ 'd:t': 'A & B Ltd' }]);
  });
});

describe('the records are found', () => {
  test.each([
    `\n<?xml version="1.0"?><all>${row(1)}${row(2)}</all>`,
    `<export><info><by>Ann</by><tool><v a="1"/><v a="2"/><v a="3"/></tool></info><rows>${row(1)}${row(2)}</rows></export>`,
    `<export><title>People</title>${row(1)}${row(2)}</export>`,
    `<s:Envelope xmlns:s="u"><s:Body><reply>${row(1)}${row(2)}</reply></s:Body></s:Envelope>`,
    '<rss><channel><title>News</title><item><n>1</n></item><item><n>2</n></item></channel></rss>',
  ])('in %j', async (file) => expect(await read(file)).toMatchObject({ records: TWO, doubt: undefined }));

  test.each([
    `<all>${row(1)}</all>`,
    row(1),
    '<all><row><n>1</n><status>new</status><home><a/></home></row></all>',
    `<all><info><v a="1"/><v a="2"/></info>${row(1)}</all>`,
    '<all><row><n>1</n><tag>a</tag><tag>b</tag></row></all>',
  ])('%s has one', async (file) => expect(await read(file)).toMatchObject({ records: [{ n: '1' }], doubt: undefined }));

  test.each(
    [
      [`<db>${row(1)}${row(2)}<pet><a/></pet><pet><a/></pet></db>`, '/db/pet'],
      [`<db>${row(1)}${row(2)}<other><n>3</n></other></db>`, '/db/*'],
      [`<db><old>${row(1)}${row(2)}</old><new>${row(3)}</new></db>`, '//row'],
      [`<db><order><date>today</date>${row(1)}${row(2)}</order></db>`, '/db/order'],
      [`<db>${row('x'.repeat(100)).repeat(12_000)}<pet><a/></pet><pet><a/></pet></db>`, '/db/pet'],
    ].map(([file, other]) => [other!, file!]),
  )('it is asked whether %s is meant', async (other, file) => {
    expect((await read(file)).doubt).toMatchObject({ code: 'recordsDoubt', choices: expect.arrayContaining([other]) });
    expect((await read(file, { records: other })).doubt).toBeUndefined();
  });

  test.each(['/db/a/row', '//row', 'row', './/row', '/db/*/x:row/'])('at %s', async (records) => {
    expect((await read(`<db><a>${row(1)}${row(2)}</a></db>`, { records })).records).toEqual(TWO);
  });

  test('a wildcard keeps the name of each', async () => {
    const { records } = await read('<db><a n="1"/><b n="2"/></db>', { records: '/db/*' });
    expect(records).toEqual([
      { '#name': 'a', '@n': '1' },
      { '#name': 'b', '@n': '2' },
    ]);
  });

  test('a wrong path is not an empty file', async () => {
    expect((await read(`<db>${row(1)}</db>`, { records: '/db/r' })).doubt).toEqual({
      code: 'noRecordsAt',
      path: '/db/r',
      choices: ['/db/row'],
    });
    expect(await read('<db/>', { records: '/db/r' })).toMatchObject({ records: [], doubt: undefined });
  });
});

describe('the encoding', () => {
  const declaring = (name: string, text: string) => `<?xml version="1.0" encoding="${name}"?><all>${row(text)}</all>`;

  test.each([
    ['Big5', 'big5', '許'],
    ['ISO-8859-1', 'latin1', 'é'],
    ['UTF-16', 'utf-16be', '上'],
    ['UTF-16', 'utf-8', '上'],
    ['GBK', 'utf-8', '中'],
    ['ISO-8859-2', 'utf-8', 'plain'],
  ])('declared as %s and saved as %s is read', async (declared, real, text) => {
    const found = await read(iconv.encode(declaring(declared, text), real));
    expect(found).toMatchObject({ records: [{ n: text }], doubt: undefined });
  });

  test('is asked about where the declaration and UTF-8 both fit', async () => {
    expect((await read(declaring('ISO-8859-1', 'café'))).doubt).toMatchObject({ code: 'encodingDoubt' });
  });

  test('is never guessed in place of one that is not known', async () => {
    const { broken } = await read(iconv.encode(declaring('ISO-8859-2', 'Łódź'), 'iso-8859-2'));
    expect(broken).toEqual({ code: 'unknownDeclaredEncoding', name: 'ISO-8859-2' });
  });
});

describe('damage', () => {
  test.each([
    [row('&nbsp;'), 'xmlUnknownEntity'],
    [row('\x1a'), 'xmlBadCharacter'],
    [row('&#0;'), 'xmlBadCharacter'],
    ['<row a="1" a="2"/>', 'xmlRepeatedAttribute'],
    [row('\xff'), 'badBytes'],
  ])('%j costs one record, which stays rejected', async (bad, problem) => {
    const found = await read(Buffer.from(`<all>${row(1)}${bad}${row(2)}</all>`, 'latin1'), { encoding: 'utf-8' });
    expect(found).toMatchObject({ records: [TWO[0], problem, TWO[1]], broken: undefined });
    expect((await read(await rejectsOf(xmlReader, found))).records).toEqual([TWO[0], expect.any(String), TWO[1]]);
  });

  test.each(
    [
      ['<row><n>3</row>', 'xmlWrongEndTag'],
      ['<row><n>3</n></all>', 'xmlWrongEndTag'],
      [row('R & D'), 'xmlBareAmpersand'],
      [`${row('R&D')}\n${row('a;')}`, 'xmlBareAmpersand'],
      ['<row a="1><n>3</n></row>', 'xmlBroken'],
      ['</all><all>', 'xmlOutsideRoot'],
      ['<a>'.repeat(200), 'documentTooDeep'],
      [row('x'.repeat(2 * MAX_RECORD_LENGTH)), 'documentRecordTooLong'],
    ].map(([bad, code]) => [code!, bad!]),
  )('%s stops the reading at its line', async (code, bad) => {
    const found = await read(`<all>${row(1)}\n${row(2)}\n${bad}\n${row(4)}</all>`, { records: '/all/row' });
    expect(found).toMatchObject({ records: TWO, broken: { code, line: 3 } });
  });

  test('a file cut anywhere gives its whole records, and says so', async () => {
    const file = `<all>${row(1)}${row(2)}<row a="1"><n>&amp;<![CDATA[&]]></n></row></all>`;
    for (let end = file.indexOf('<row a'); end < file.length; end++) {
      const { records, broken } = await read(file.slice(0, end), { records: '/all/row' });
      expect(broken).toEqual({ code: 'documentCutOff', line: 1 });
      expect(records.length).toBe(end < file.indexOf('</all') ? 2 : 3);
    }
  });

  test('an external entity is not opened', async () => {
    const doctype = `<!DOCTYPE all [<!ENTITY e SYSTEM "${fileOf('private', 'other.txt')}">]>`;
    expect((await read(`${doctype}<all>${row('&e;')}${row(2)}</all>`)).records).toEqual(['xmlUnknownEntity', TWO[1]]);
  });

  test('entities cannot multiply', async () => {
    const levels = Array.from({ length: 9 }, (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`);
    for (const file of [
      `<!DOCTYPE all [<!ENTITY e0 "ha">${levels.join('')}]><all>${row('&e9;')}</all>`,
      `<!DOCTYPE all [<!ENTITY e "${'a'.repeat(9000)}">]><all>${row('&e;'.repeat(100_000))}</all>`,
    ])
      expect((await read(file)).broken).toEqual({ code: 'xmlEntitiesTooLarge' });
  });
});

test('lines and raw text hold across the pieces of a long file', async () => {
  const items = Array.from({ length: 6000 }, (_, at) => `<row\r\n a="${at}">𠀀é\r\n</row>`);
  const { rows } = await read(`<all>${items.join('\r\n')}</all>`);
  expect(rows.map(({ line, raw }) => `${line}${raw}`)).toEqual(items.map((item, at) => `${3 * at + 1}${item}`));
});

describe('writing', () => {
  test('puts paths and aligned lists back in their shape', async () => {
    const record = {
      '@id': '1',
      '2nd name': '<b>&\r',
      'by/name': ['Ann', 'Bo'],
      'by/@n': ['1', '2'],
      'tags/tag': ['a', 'b'],
    };
    const file = await writeWith(xmlWriter, Object.keys(record), [record], { records: '/books/book' });
    expect(file.toString().replace(/\n */g, '')).toBe(
      '<?xml version="1.0" encoding="UTF-8"?><books><book id="1"><_x0032_nd_x0020_name>&lt;b&gt;&amp;&#xD;</_x0032_nd_x0020_name>' +
        '<by n="1"><name>Ann</name></by><by n="2"><name>Bo</name></by><tags><tag>a</tag><tag>b</tag></tags></book></books>',
    );
  });

  test.each(['book', '/book', '/a/*', '/a//b', '/a/b c'])('refuses the path %s', async (records) => {
    await expect(writeWith(xmlWriter, [], [], { records })).rejects.toThrow('pathNotWritable');
  });

  test('gives well-formed XML that is read back, whatever the names and values', async () => {
    const any = fc.string({ unit: 'binary', minLength: 1 });
    const step = fc.constantFrom('a', 'b', '@a', '@b', '@xmlns', '_x0041_', 'x:y', '#text', ' ', '');
    const name = fc.oneof(
      { arbitrary: fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('/') || '/'), weight: 5 },
      any,
    );
    const text = fc.oneof(
      any.filter((each) => !UNFIT.test(each)),
      fc.constantFrom('', ' ', '\r\n\t', ']]>', '"&<', 'v', 'w'),
    );
    const cell = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.tuple(text, text));
    const writings = fc.record({
      xmlStyle: fc.constantFrom('elements', 'elements', 'attributes' as const),
      encoding: fc.constantFrom('utf-8', 'utf-16le', 'gbk', 'iso-8859-1' as const),
    });
    const cases = fc.tuple(fc.uniqueArray(name, { minLength: 1, maxLength: 8 }), writings).chain(([names, writing]) => {
      const record = fc.dictionary(fc.constantFrom(...names), writing.xmlStyle === 'attributes' ? text : cell, {
        minKeys: 1,
      });
      return fc.tuple(fc.constant(names), fc.array(record, { maxLength: 4 }), fc.constant(writing));
    });
    await fc.assert(
      fc.asyncProperty(cases, async ([names, rows, writing]) => {
        const file = await writeWith(xmlWriter, names, rows, writing);
        new SaxesParser({ xmlns: true }).write(iconv.decode(file, readableAs(writing.encoding))).close();
        const found = await read(file, xmlWriter.readBack(tableOf(names, writing)));
        expect(found.records).toEqual(rows);
        expect([found.broken, found.doubt]).toEqual([undefined, undefined]);
      }),
      { seed: 3, numRuns: 400 },
    );
  });
});

describe.skipIf(lacksCorpus())('MediaWiki dumps', () => {
  test.each([
    ['enwiki-sample.xml.bz2', 206, undefined],
    ['bgwiki-sample.xml.bz2', 3, undefined],
    ['enwikiquote-2011-truncated.xml', 3, 'documentCutOff'],
    ['enwikiquote-love.xml', 1, undefined],
    ['frwikiquote-amour.xml', 1, undefined],
  ])('%s has %i pages', async (name, pages, problem) => {
    const file = fs.createReadStream(path.join(corpus, 'mediawiki', name));
    const { records, broken, doubt } = await read(
      await buffer(name.endsWith('.bz2') ? file.pipe(bunzip()).pipe(new PassThrough()) : file),
    );
    expect([records.length, broken?.code, doubt]).toEqual([pages, problem, undefined]);
    for (const page of records)
      expect(page).toMatchObject({ title: expect.any(String), 'revision/text': expect.any(String) });
  });
});

test("MySQL's XML has a column for each named field", async () => {
  const rowOf = (id: number, city: string) =>
    `<row><field name="id">${id}</field><field name="home: city"${city}</row>`;
  const dump = `<mysqldump xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><database name="d">
    <table_structure name="t"><field Field="id" Type="int"/><field Field="home: city" Type="text"/></table_structure>
    <table_data name="t">${rowOf(1, '>北京</field>')}${rowOf(2, ' xsi:nil="true"/>')}${rowOf(3, '></field>')}</table_data>
  </database></mysqldump>`;
  expect((await read(dump, { records: '//row' })).records).toEqual([
    { id: '1', 'home: city': '北京' },
    { id: '2', 'home: city': null },
    { id: '3', 'home: city': '' },
  ]);
});
