import fs from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { withoutKeys } from '../support/google.ts';
import { grpcError } from '../support/grpc-server.ts';
import { ALL_STORES, describeOn, EMULATORS, newPlace } from '../support/places.ts';
import { mutationsIn, onCommit, relayTo } from '../support/relay.ts';

describeOn(ALL_STORES, 'upload', (store) => {
  test('a GBK file of every type arrives exactly, in a named database and namespace', async () => {
    const place = newPlace(store, { namespace: 'ns', database: 'named' });
    const file = fileOf(
      '省,编号,名称,大数,比例,邮编,坐标,成立,上级,附注\n河北省,42,石家庄市长安区,9007199254740993,3.0,050011,"38.05, 114.55",1958年7月1日 08:00:00.123456,"省(""河北"")","{""标签"":[1,2.0]}"\n',
      '地区.csv',
      'gbk',
    );
    const mapping = scratch('area.yaml');
    await longshore(
      'inspect',
      file,
      '--key',
      '编号',
      '--type',
      '上级=key',
      '--zone',
      'Asia/Shanghai',
      '--save-mapping',
      mapping,
    );
    fs.appendFileSync(mapping, 'parent: [{ kind: Province, from: 省, type: name }]\n');
    expect(await longshore('upload', file, '--mapping', mapping, place.flags)).toMatchObject({
      status: 0,
      json: { state: 'done', written: 1 },
    });
    expect(await place.read('地区')).toEqual([
      {
        __key__: 'Province("河北省")/地区(42)',
        省: '河北省',
        名称: '石家庄市长安区',
        大数: 9_007_199_254_740_993n,
        比例: 3,
        邮编: '050011',
        坐标: { latitude: 38.05, longitude: 114.55 },
        成立: { time: '1958-07-01T00:00:00.123456Z' },
        上级: { key: '省("河北")', namespaceId: 'ns', databaseId: 'named' },
        附注: { 标签: [1n, 2] },
      },
    ]);
    expect((await longshore('count', '--kind', '地区', place.flags)).json.count).toBe(1);
    expect(
      totalsOf(await longshore('upload', file, '--mapping', mapping, '--if-exists', 'replace', place.flags)),
    ).toMatchObject({ written: 0, skipped: 1 });
  });

  test('a kind that is not empty needs a choice, and each choice does what it says', async () => {
    const place = newPlace(store);
    const upload = (text: string, ...flags: string[]) =>
      longshore('upload', fileOf(text), '--key', 'id', flags, place.flags);
    await upload('id,a,b\nx,1,one\ny,2,two');
    expect(await upload('id,a\nx,9')).toMatchObject({ status: 2, json: { error: { code: 'kindHasKeys' } } });

    expect(totalsOf(await upload('id,a\nx,9\nz,3', '--if-exists', 'skip'))).toEqual({
      read: 2,
      written: 1,
      skipped: 1,
      rejected: 0,
    });
    expect(totalsOf(await upload('id,a,b,c\nx,,uno,new\ny,2,,', '--if-exists', 'merge'))).toEqual({
      read: 2,
      written: 1,
      skipped: 1,
      rejected: 0,
    });
    expect(totalsOf(await upload('id,a\ny,5\nz,3', '--if-exists', 'replace'))).toEqual({
      read: 2,
      written: 1,
      skipped: 1,
      rejected: 0,
    });
    expect(await place.read()).toEqual([
      { __key__: 'Item("x")', a: 1n, b: 'uno', c: 'new' },
      { __key__: 'Item("y")', a: 5n },
      { __key__: 'Item("z")', a: 3n },
    ]);

    const more = fileOf('a\n7');
    expect(await longshore('upload', more, place.flags)).toMatchObject({
      status: 2,
      json: { error: { code: 'kindHasEntities' } },
    });
    expect((await longshore('upload', more, '--append', place.flags)).status).toBe(0);
    expect(await place.read()).toHaveLength(4);
  });

  test('the proposal follows what the kind holds', async () => {
    const place = newPlace(store);
    const mapping = fileOf(
      'longshore: 1\nkind: Item\nkey: { from: id, type: name }\nproperties:\n  n: { type: integer }\n  size: { type: double }\n  zip: { type: string, indexed: false }\n  tags: { type: string, split: "|" }',
      'm.yaml',
    );
    await longshore('upload', fileOf('id,n,size,zip,tags\n1,1,1.5,01067,a|b'), '--mapping', mapping, place.flags);
    const result = await longshore(
      'upload',
      fileOf('id,N,size,zip,tags\n2,2,2,80331,c|d\n3,N/A,3,1,e'),
      '--key',
      'id',
      '--if-exists',
      'replace',
      place.flags,
    );
    expect(result).toMatchObject({ status: 3, json: { written: 1, rejected: 1 } });
    expect((await place.read())[1]).toEqual({
      __key__: 'Item("2")',
      n: 2n,
      size: 2,
      zip: { unindexed: '80331' },
      tags: ['c', 'd'],
    });
  });

  test('large entities are sent in batches that the store takes', async () => {
    const place = newPlace(store);
    await longshore(
      'upload',
      fileOf(lines('id,text', 30, (row) => `${row},${'x'.repeat(400_000)}`)),
      '--key',
      'id',
      place.flags,
    );
    expect((await longshore('count', '--kind', 'Item', place.flags)).json.count).toBe(30);
  });
});

describeOn(['sandbox'], 'rejects', () => {
  const TEXT = 'id,城市名称,n\n1,北京市,1\n2,上海市,约70万\n3,"广州市,3\n1,深圳市,4\n5,杭州市\n6,成都市,6\n';
  const uploadWithRejects = (...flags: string[]) =>
    longshore('upload', fileOf(TEXT, 'Item.csv', 'gbk'), '--type', 'n=integer', '--sandbox', flags);

  test('each is kept as it was, beside its line, column and reason', async () => {
    const result = await uploadWithRejects('--key', 'id');
    expect(result).toMatchObject({ status: 3, json: { read: 6, written: 2, skipped: 0, rejected: 4 } });
    expect(iconv.decode(fs.readFileSync(result.json.rejectsFile), 'gbk').split('\n')).toEqual([
      '__line__,__column__,__reason__,id,城市名称,n',
      '3,n,"""约70万"" is not a whole number.",2,上海市,约70万',
      '4,,A quote opens on this line and is never closed.,3,"广州市,3',
      '5,,The row has the same key as line 2.,1,深圳市,4',
      '6,,The row has 2 cells where the table has 3 columns.,5,杭州市',
      '',
    ]);
  });

  test.each(['gbk', 'utf-8'])(
    'retry sends the corrected ones, saved as %s, and the first of a key still stays',
    async (encoding) => {
      const { json } = await uploadWithRejects('--key', 'id', '--if-exists', 'replace');
      const corrected = iconv
        .decode(fs.readFileSync(json.rejectsFile), 'gbk')
        .replace('上海市,约70万', '上海市,700000')
        .replace('"广州市', '广州市');
      fs.writeFileSync(json.rejectsFile, iconv.encode(corrected, encoding));
      const retried = await longshore('retry', json.job);
      expect(totalsOf(retried)).toEqual({ read: 4, written: 2, skipped: 0, rejected: 2 });
      expect((await newPlace().read()).map(({ 城市名称, n }) => [城市名称, n])).toEqual([
        ['北京市', 1n],
        ['上海市', 700_000n],
        ['广州市', 3n],
        ['成都市', 6n],
      ]);

      expect((await longshore('retry', json.job)).json.error).toMatchObject({
        code: 'alreadyRetried',
        later: retried.json.job,
      });
      expect(iconv.decode(fs.readFileSync(retried.json.rejectsFile), encoding)).toMatch(
        /^__line__,__column__,__reason__,id,城市名称,n\n5,,[^,]+,1,深圳市,4\n6,,[^,]+,5,杭州市\n$/,
      );
      const second = iconv
        .decode(fs.readFileSync(retried.json.rejectsFile), encoding)
        .replace('5,杭州市', '5,杭州市,5');
      fs.writeFileSync(retried.json.rejectsFile, iconv.encode(second, encoding));
      expect(totalsOf(await longshore('retry', retried.json.job))).toEqual({
        read: 2,
        written: 1,
        skipped: 0,
        rejected: 1,
      });
    },
  );

  test('a dry run converts every row, saves the rejects, estimates, and writes nothing', async () => {
    const { status, json } = await uploadWithRejects('--key', 'id', '--dry-run');
    expect({ status, ...json }).toMatchObject({
      status: 3,
      read: 6,
      written: 0,
      rejected: 4,
      pending: 2,
      estimate: { entities: 2 },
    });
    expect(json.estimate.seconds.low).toBeLessThanOrEqual(json.estimate.seconds.high);
    expect(fs.readFileSync(json.rejectsFile, 'latin1').trim().split('\n')).toHaveLength(5);
    expect(await newPlace().read()).toEqual([]);
  });

  test('--max-rejects writes nothing if there are more', async () => {
    expect(await uploadWithRejects('--max-rejects', '2')).toMatchObject({
      status: 1,
      json: { error: { code: 'tooManyRejects', rejected: 3 } },
    });
    expect(await newPlace().read()).toEqual([]);
    expect((await uploadWithRejects('--max-rejects', '3')).json.written).toBe(3);
  });
});

describeOn(['sandbox'], 'a saved mapping meets a file', () => {
  const mapping = (extra = '') =>
    fileOf(`longshore: 1\nkind: Item\nproperties:\n  a: { type: integer }\n  b: { type: double }\n${extra}`, 'm.yaml');
  const upload = (text: string, extra?: string) =>
    longshore('upload', fileOf(text), '--mapping', mapping(extra), '--sandbox');

  test('columns match by name, whatever their order, case, delimiter and decimal mark', async () => {
    await upload('B;A;\n1,5;1.395;\n2;2;');
    expect(withoutKeys(await newPlace().read())).toEqual([
      { a: 1395n, b: 1.5 },
      { a: 2n, b: 2 },
    ]);
  });

  test('a missing or a new column stops the job', async () => {
    expect(await upload('a\n1')).toMatchObject({
      status: 2,
      json: { error: { code: 'missingColumns', missing: ['b'] } },
    });
    expect(await upload('a,b,c\n1,2,3')).toMatchObject({
      status: 2,
      json: { error: { code: 'unmappedColumns', columns: ['c'] } },
    });
    expect((await upload('a,b,c\n1,2,3', 'others: skip')).status).toBe(0);
  });
});

describeOn(EMULATORS, 'a batch that the server refuses', (store) => {
  test('is split until the row is found', async () => {
    const place = newPlace(store);
    const isCursed = (request: Buffer) =>
      mutationsIn(request).some(({ upsert }) => upsert!.properties!.text!.stringValue === 'cursed');
    using relay = await relayTo(
      place.address,
      onCommit((request, forward) =>
        isCursed(request) ? Promise.reject(grpcError('INVALID_ARGUMENT', 'No curses')) : forward(),
      ),
    );
    const result = await longshore(
      'upload',
      fileOf(lines('id,text', 600, (row) => `${row},${row % 250 === 7 ? 'cursed' : 'fine'}`)),
      '--key',
      'id',
      place.via(relay.address),
    );
    expect(totalsOf(result)).toEqual({ read: 600, written: 597, skipped: 0, rejected: 3 });
    expect(fs.readFileSync(result.json.rejectsFile, 'utf8').split('\n').slice(1, 3)).toEqual([
      '8,,Datastore refused it: No curses,7,cursed',
      '258,,Datastore refused it: No curses,257,cursed',
    ]);
    expect(await place.read()).toHaveLength(597);
  });
});

describeOn(['firestore'], 'a change between preparing and writing', (store) => {
  test.each([
    ['merge', { __key__: 'Item("x")', a: 9n, b: 'theirs' }, 1],
    ['skip', { __key__: 'Item("x")', a: 1n, b: 'theirs' }, 0],
  ])('is not lost under %s', async (ifExists, stored, written) => {
    const place = newPlace(store);
    const put = (text: string) =>
      longshore(
        'upload',
        fileOf(text, 'Other.csv'),
        '--kind',
        'Item',
        '--key',
        'id',
        '--if-exists',
        'replace',
        place.flags,
      );
    await put(ifExists === 'merge' ? 'id,a,b\nx,1,old' : 'id,a,b\nw,0,other');
    using relay = await relayTo(place.address, async (method, _, forward) => {
      if (method === 'BeginTransaction') await put('id,a,b\nx,1,theirs');
      return forward();
    });
    const result = await longshore(
      'upload',
      fileOf('id,a\nx,9'),
      '--key',
      'id',
      '--if-exists',
      ifExists,
      place.via(relay.address),
    );
    expect(totalsOf(result)).toEqual({ read: 1, written, skipped: 1 - written, rejected: 0 });
    expect((await place.read()).at(-1)).toEqual(stored);
  });
});
