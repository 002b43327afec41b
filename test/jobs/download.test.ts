import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { Journal } from '../../main/jobs/journal.ts';
import { connect } from '../../main/jobs/reads.ts';
import { Scan } from '../../main/jobs/scan/scan.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, scratch } from '../support/files.ts';
import { proto } from '../support/google.ts';
import { grpcError } from '../support/grpc-server.ts';
import { lacking } from '../support/needs.ts';
import { ALL_STORES, describeOn, EMULATORS, newPlace, type Place } from '../support/places.ts';
import { seeded } from '../support/random.ts';
import { relayTo } from '../support/relay.ts';
import { integer, items, NULL, string } from '../support/values.ts';

const OUT = () => scratch('out.csv');
const download = (place: Pick<Place, 'flags'>, ...flags: string[]) =>
  longshore('download', OUT(), '--kind', 'Item', flags, place.flags);
const textOf = (file = OUT()) => fs.readFileSync(file, 'utf8');
const rowsOf = (file = OUT()): string[][] => parse(textOf(file), { bom: true });

describeOn(ALL_STORES, 'download', (store) => {
  const random = seeded(7);
  test.each<[string, (n: number) => string]>([
    ['rising IDs', (n) => `Item(${n})`],
    [
      'scattered IDs and names',
      (n) => (n % 2 ? `Item(${Math.ceil(random() * 2 ** 53)})` : `Item("${random().toString(36).slice(2)}")`),
    ],
    ['names bunched under parents', (n) => `Shop("北京${n % 3}")/Item("order-2024-${String(n).padStart(6, '0')}")`],
  ])('has every entity once, in key order: %s', async (_, keyOf) => {
    const place = newPlace(store);
    await place.put(items(2500, keyOf));
    expect(totalsOf(await download(place))).toEqual({ read: 2500, written: 2500, skipped: 0, rejected: 0 });
    expect(
      rowsOf()
        .slice(1)
        .map(([key]) => key),
    ).toEqual((await place.read()).map(({ __key__ }) => __key__));
  });

  test('an inequality orders the file, and an array that matches twice is there once', async () => {
    const place = newPlace(store);
    await place.put(
      items(700).map(({ key }, at) => ({
        key,
        properties: { n: at === 0 ? makeValue('array', [integer(101), integer(900)]) : integer(800 - at) },
      })),
    );
    await download(place, '--where', 'n > 100');
    expect(
      rowsOf()
        .map(([key]) => key)
        .slice(1, 4),
    ).toEqual(['Item(1)', 'Item(700)', 'Item(699)']);
    expect(rowsOf()).toHaveLength(701);
    expect((await longshore('count', '--kind', 'Item', '--where', 'n > 100', place.flags)).json.count).toBe(700);
  });

  test('several kinds make a table each, or one file of entities that uploads whole', async () => {
    const [place, other] = [newPlace(store), newPlace(store, { namespace: 'other' })];
    await place.put([...items(2), { key: '"a/b"(1)', properties: { x: NULL } }]);
    const kinds = store === 'firestore' ? ['--kind', 'Item', '--kind', 'a/b'] : ['--all-kinds'];
    await longshore('download', OUT(), kinds, place.flags);
    expect(
      fs
        .readdirSync(scratch(''))
        .filter((name) => name.endsWith('.csv'))
        .toSorted(),
    ).toEqual(['out.Item.csv', 'out.a_b.csv']);
    await longshore('download', scratch('all.entities.ndjson'), kinds, place.flags);
    expect((await longshore('upload', scratch('all.entities.ndjson'), other.flags)).json.written).toBe(3);
    expect(await other.read('a/b')).toEqual(await place.read('a/b'));
    expect((await longshore('upload', scratch('all.entities.ndjson'), other.flags)).status).toBe(2);
  });
});

describeOn(['sandbox'], 'the file', () => {
  const filled = async (...entities: Parameters<Place['put']>[0]) => {
    const place = newPlace();
    await place.put(entities);
    return place;
  };

  test('opens properly in Excel, and formulas stay text', async () => {
    const place = await filled({
      key: 'Item("a")',
      properties: { '=h': string('=cmd|calc'), b: string("'+1"), c: makeValue('double', -3), d: string('@x, "y"') },
    });
    await download(place);
    expect(textOf()).toBe(`\ufeff__key__,'=h,b,c,d\r\n"Item(""a"")",'=cmd|calc,''+1,-3.0,"'@x, ""y"""\r\n`);
  });

  test('is read back rightly even without its mapping', async () => {
    const place = await filled(
      { key: 'Item(1)', properties: { a: string('=1'), n: integer(1) } },
      { key: 'Item(2)', properties: { a: string('x'), n: integer(2) } },
      { key: 'Item(3)', properties: { a: string('y'), n: string('three') } },
    );
    await download(place);
    const other = newPlace('sandbox', { namespace: 'other' });
    await longshore('upload', fileOf(textOf(), 'renamed.csv'), other.flags);
    expect(await other.read()).toEqual(await place.read());
  });

  test('has a header for a property that only the last entity has', async () => {
    await download(await filled(...items(4000), { key: 'Item("last")', properties: { rare: integer(1) } }));
    expect([rowsOf()[0], rowsOf().at(-1)]).toEqual([
      ['__key__', 'n', 'rare', 'text'],
      ['Item("last")', '', '1', ''],
    ]);
  });

  test('keeps null, the empty string and no property apart, and index flags too', async () => {
    const place = await filled(
      { key: 'Item(1)', properties: { a: NULL, bio: string('x', false) } },
      { key: 'Item(2)', properties: { a: string(''), bio: string('y', false) } },
      { key: 'Item(3)', properties: { bio: string('z', false) } },
    );
    await download(place);
    expect(
      new Set(
        rowsOf()
          .slice(1)
          .map(([, a]) => a),
      ).size,
    ).toBe(3);
    expect(totalsOf(await longshore('upload', OUT(), '--if-exists', 'replace', place.flags))).toEqual({
      read: 3,
      written: 0,
      skipped: 3,
      rejected: 0,
    });
  });

  test('in GBK, rejects an entity with a character that does not fit', async () => {
    const place = await filled(
      { key: 'Item(1)', properties: { a: string('北京') } },
      { key: 'Item(2)', properties: { a: string('好😀') } },
    );
    const result = await download(place, '--encoding', 'gbk');
    expect(result).toMatchObject({ status: 3, json: { written: 1, rejected: 1 } });
    expect(iconv.decode(fs.readFileSync(OUT()), 'gbk')).toBe('__key__,a\r\nItem(1),北京\r\n');
    expect(rowsOf(result.json.rejectsFile)[1]).toEqual(['Item(2)', 'a', expect.stringContaining('GBK has no "😀"')]);
    expect((await longshore('upload', OUT(), '--if-exists', 'replace', place.flags)).json.skipped).toBe(1);
  });

  test('has only the columns chosen, in their order and under their names', async () => {
    const place = await filled({
      key: 'Item(1)',
      properties: { name: string('A'), ssn: string('secret'), z: integer(1) },
    });
    await download(place, '--columns', 'z,name=Full name');
    expect(rowsOf()).toEqual([
      ['z', 'Full name'],
      ['1', 'A'],
    ]);
    await longshore('download', scratch('o.entities.ndjson'), '--kind', 'Item', '--omit', 'ssn,z,__key__', place.flags);
    expect(textOf(scratch('o.entities.ndjson'))).toBe('{"properties":{"name":{"stringValue":"A"}}}\n');
  });

  test('is written by the mapping that uploaded it', async () => {
    const table = 'shop,id,lat,lon,tags\r\ns1,7,1.5,2.5,a;b\r\n';
    const mapping = [
      '--mapping',
      fileOf(
        'longshore: 1\nkind: Item\nparent: [{ kind: Shop, from: shop, type: name }]\nkey: { from: id, type: id }\nproperties:\n  at: { type: geo, latitude: lat, longitude: lon }\n  labels: { from: tags, type: string, split: ";" }',
        'm.yaml',
      ),
    ];
    await longshore('upload', fileOf(table), mapping, '--sandbox');
    await download(newPlace(), ...mapping);
    expect(textOf()).toBe(`\ufeff${table}`);
  });

  test('does not replace another unasked', async () => {
    const place = await filled(...items(1));
    fileOf('precious', 'out.csv');
    expect([(await download(place)).status, textOf()]).toEqual([2, 'precious']);
    expect((await download(place, '--overwrite')).status).toBe(0);
  });

  test('of entities rejects a bad line, keeps exact numbers, and takes a retry', async () => {
    const line = (id: number, value: string) =>
      `{"key":{"path":[{"kind":"Item","id":${id}}]},"properties":{"v":${value}}}\n`;
    const file = fileOf(
      `${line(1, '{"integerValue":9007199254740993}')}${line(2, '{"doubleValue":-0.0}')}${line(3, '{"integerValue":"x"}')}{"key":`,
      'in.entities.ndjson',
    );
    const { json } = await longshore('upload', file, '--sandbox');
    expect(json).toMatchObject({ written: 2, rejected: 2 });
    fs.writeFileSync(json.rejectsFile, textOf(json.rejectsFile).replace('"x"', '"3"'));
    expect((await longshore('retry', json.job)).json).toMatchObject({ written: 1, rejected: 1 });
    expect((await newPlace().read()).map(({ v }) => v)).toEqual([9_007_199_254_740_993n, -0, 3n]);
  });

  const noOffice = lacking('LibreOffice (libreoffice-calc-nogui)', spawnSync('soffice', ['--version']).status === 0);
  test.skipIf(noOffice)(
    'edited, given a new column and saved as GBK by LibreOffice, uploads onto the same keys',
    async () => {
      const at = makeValue('timestamp', { seconds: 1_700_000_000, nanos: 123_456_000 });
      const city = (key: string, name: string, people: number | bigint) => ({
        key,
        properties: {
          名称: string(name),
          人口: integer(people),
          面积: makeValue('double', 3),
          省会: makeValue('boolean', true),
          更新: at,
          备注: string('=1+1'),
        },
      });
      const place = await filled(
        city('省("河北")/Item(42)', '石家庄', 11),
        city('省("河北")/Item("42")', '保定', 9),
        city('Item(5629499534213120)', '北京', 21),
        city('Item(9)', '上海', 123_456_789_012_345_678n),
      );
      const before = await place.read();
      await download(place);
      const edited = textOf()
        .replace('保定', '保定市')
        .replace(/\r\n/g, (end, offset: number) => `,${offset < 40 ? '评分' : '4.5'}${end}`);
      const office = [
        `-env:UserInstallation=${pathToFileURL(scratch('office')).href}`,
        '--headless',
        '--infilter=CSV:44,34,76',
      ];
      // 67 is LibreOffice's number for GBK.
      execFileSync(
        'soffice',
        [
          ...office,
          '--convert-to',
          'csv:Text - txt - csv (StarCalc):59,34,67',
          '--outdir',
          scratch(''),
          fileOf(edited, 'edit/out.csv'),
        ],
        { stdio: 'ignore' },
      );
      expect(iconv.decode(fs.readFileSync(OUT()), 'gbk')).toContain(';保定市;');

      const result = await longshore('upload', OUT(), '--if-exists', 'replace', place.flags);
      expect(totalsOf(result)).toEqual({ read: 4, written: 3, skipped: 0, rejected: 1 });
      expect(result.stderr).toContain('A spreadsheet has probably rounded it');
      expect(await place.read()).toEqual(
        before.map((entity) =>
          entity.名称 === '上海'
            ? entity
            : { ...entity, 评分: 4.5, 名称: entity.名称 === '保定' ? '保定市' : entity.名称 },
        ),
      );
    },
  );
});

describeOn(EMULATORS, 'scanning', (store) => {
  test('reads ranges side by side', async () => {
    const place = newPlace(store);
    await place.put(items(3000));
    const load = { now: 0, most: 0 };
    using relay = await relayTo(place.address, async (_, __, forward) => {
      load.most = Math.max(load.most, ++load.now);
      await new Promise((resolve) => setTimeout(resolve, 50));
      return forward().finally(() => load.now--);
    });
    expect((await download({ flags: place.via(relay.address) })).json.written).toBe(3000);
    expect(load.most).toBeGreaterThan(8);
  });

  test('follows an empty page that is not the last, and ends although more results are promised', async () => {
    const place = newPlace(store);
    await place.put(items(4));
    let calls = 0;
    using relay = await relayTo(place.address, async (method, request, forward) => {
      if (method !== 'RunQuery') return forward();
      const asked = proto.RunQueryRequest.decode(request);
      const isStalling =
        asked.query!.startCursor!.length === 0 || Buffer.from(asked.query!.startCursor!).toString() !== 'again';
      const cursorBefore = asked.query!.startCursor!;
      if (isStalling && cursorBefore.length === 0 && calls++ % 2 === 0)
        return proto.RunQueryResponse.encode({ batch: { moreResults: 1, endCursor: Buffer.from('again') } }).finish();
      Object.assign(asked.query!, { limit: { value: 2 }, startCursor: isStalling ? cursorBefore : new Uint8Array() });
      return forward(proto.RunQueryRequest.encode(asked).finish());
    });
    expect((await download({ flags: place.via(relay.address) })).json.written).toBe(4);
    expect(calls).toBeGreaterThan(2);
  });
});

describeOn(['firestore'], 'scanning', (store) => {
  test('asks for large entities only as they are consumed', async () => {
    const place = newPlace(store);
    await place.put(items(200).map(({ key }) => ({ key, properties: { text: string('x'.repeat(500_000), false) } })));
    using link = await connect(place.target);
    let consumed = 0;
    for await (const { pages } of new Scan(link, { kinds: ['Item'] }, undefined)) {
      await new Promise((resolve) => setTimeout(resolve, 20));
      consumed += pages.flatMap(({ entities }) => entities).length;
      expect(link.courier.sentBytes - consumed * 500_000).toBeLessThan(60e6);
    }
    expect(consumed).toBe(200);
  });

  test.each([
    [false, '第700个', []],
    [true, 'newer', [expect.stringContaining('outlived its snapshot')]],
  ])('reads one snapshot across a pause, or says that it outlived it (%s)', async (isOld, text, notes) => {
    const place = newPlace(store);
    await place.put(items(700));
    let isBlocked = true;
    using relay = await relayTo(place.address, async (method, request, forward) => {
      const isLaterPage = method === 'RunQuery' && proto.RunQueryRequest.decode(request).readOptions?.readTime;
      // A slow first page is a unit by itself, so the journal has the snapshot before the job pauses.
      if (isBlocked) await new Promise((resolve) => setTimeout(resolve, 300));
      return isBlocked && isLaterPage ? Promise.reject(grpcError('PERMISSION_DENIED')) : forward();
    });
    const { json } = await download({ flags: place.via(relay.address) }, '--rate', '100');
    expect(json.state).toBe('paused');
    await place.put([{ key: 'Item(700)', properties: { n: integer(700), text: string('newer') } }]);
    if (isOld) {
      using journal = Journal.open(json.job);
      using database = new DatabaseSync(`${journal.folder}/journal.db`);
      database.exec("UPDATE units SET next = json_set(next, '$.snapshot.takenAt', 0)");
    }
    isBlocked = false;
    expect((await longshore('resume', '--rate', 'none')).json.notes).toEqual(notes);
    expect(rowsOf().at(-1)).toEqual(['Item(700)', '700', text]);
  });

  test('explains a missing index, with the index.yaml to add', async () => {
    const place = newPlace(store);
    using relay = await relayTo(place.address, () =>
      Promise.reject(grpcError('FAILED_PRECONDITION', 'no matching index found.')),
    );
    const { stderr } = await download({ flags: place.via(relay.address) }, '--where', "city = 'Oslo' AND size > 3");
    expect(stderr).toContain('indexes:\n- kind: Item\n  properties:\n  - name: city\n  - name: size');
  });
});
