// What has gone wrong for people with other tools, and the right result for each.
import { expect, test } from 'vitest';
import { longshore, start, totalsOf } from '../support/command.ts';
import { fileOf, lines } from '../support/files.ts';
import { proto, withoutKeys } from '../support/google.ts';
import { grpcError } from '../support/grpc-server.ts';
import { describeOn, newPlace, type Place } from '../support/places.ts';
import { mutationsIn, onCommit, relayTo } from '../support/relay.ts';

const hex = (bytes: string) => Buffer.from(bytes.replaceAll(' ', ''), 'hex');
const mappingOf = (body: string) => ['--mapping', fileOf(`longshore: 1\nkind: Item\n${body}`, 'm.yaml')];

describeOn(['firestore'], 'reported faults', (store) => {
  const upload = (place: Place, content: string | Buffer, ...flags: (string | string[])[]) =>
    longshore('upload', fileOf(content), ...flags, place.flags);
  const stored = async (content: string | Buffer, ...flags: (string | string[])[]) => {
    const place = newPlace(store);
    expect((await upload(place, content, ...flags)).status).toBe(0);
    return withoutKeys(await place.read());
  };

  test('a byte-order mark does not stick to the first header', async () => {
    expect((await longshore('inspect', fileOf('\ufeffid,city\n1,Oslo'))).json).toMatchObject({
      encoding: 'utf-8',
      bom: true,
      rows: 1,
      columns: [{ name: 'id' }, { name: 'city' }],
    });
  });

  test.each<[string, string | Buffer, object[]]>([
    ['a file from Chinese Excel is not taken for UTF-8', hex('C3 FB B3 C6 0A B1 B1 BE A9'), [{ 名称: '北京' }]],
    [
      'a Western European file is not taken for Chinese',
      Buffer.concat([Buffer.from('city\n'), hex('5A FC 72 69 63 68')]),
      [{ city: 'Zürich' }],
    ],
    ['UTF-16 loads', Buffer.from('\ufeffa,b\n1,2', 'utf16le'), [{ a: 1n, b: 2n }]],
    ['UTF-8 loads untouched', 'word\ncoração', [{ word: 'coração' }]],
    ['line 2 is data, not types', 'town,zip\nLa Rochelle,17000', [{ town: 'La Rochelle', zip: 17_000n }]],
    ['an empty cell is null', 'id,a,b\n1,,""', [{ id: 1n, a: null, b: null }]],
    ['postal codes keep their zeros', 'zip\n01067\n80331', [{ zip: '01067' }, { zip: '80331' }]],
    ['the order of day and month is never guessed', 'at\n03-04-2021', [{ at: '03-04-2021' }]],
    ['64-bit integers are not rounded', 'n\n9007199254740993', [{ n: 9_007_199_254_740_993n }]],
  ])('%s', async (_, content, entities) => {
    expect(await stored(content)).toEqual(entities);
  });

  test('a doubt about the encoding stops the command and names --encoding', async () => {
    const result = await upload(
      newPlace(store),
      Buffer.concat([Buffer.from('city\n'), hex('BC AD BF EF 0A BA CE BB EA')]),
    );
    expect(result.status).toBe(2);
    expect(result.stderr).toMatch(/--encoding euc-kr +서울/);
  });

  test('a stray quote is named by its line', async () => {
    const result = await upload(newPlace(store), 'id,note\n1,"open\n2,b\n3,c');
    expect(result).toMatchObject({ status: 3, json: { read: 3, written: 2, rejected: 1 } });
    expect(result.stderr).toContain('line 2: A quote opens');
  });

  test("times do not move with the computer's zone", async () => {
    const place = newPlace(store);
    const { stderr } = await start(['upload', fileOf('at\n2021-07-01 09:30:00\n0001-01-01 00:00:00'), place.flags], {
      TZ: 'Europe/Berlin',
    }).ended;
    expect(stderr).toContain('read as UTC');
    expect(withoutKeys(await place.read())).toEqual([
      { at: { time: '0001-01-01T00:00:00.000000Z' } },
      { at: { time: '2021-07-01T09:30:00.000000Z' } },
    ]);
  });

  test('microseconds are kept and the loss of nanoseconds is reported', async () => {
    const place = newPlace(store);
    expect((await upload(place, 'at\n2024-05-06T07:08:09.123456789Z')).stderr).toContain('nanoseconds of 1 timestamp');
    expect(withoutKeys(await place.read())).toEqual([{ at: { time: '2024-05-06T07:08:09.123456Z' } }]);
  });

  test('ID 42 and name "42" are two entities', async () => {
    const place = newPlace(store);
    await upload(place, '__key__,v\nOrder(42),a\n"Order(""42"")",b');
    expect(await place.read('Order')).toEqual([
      { __key__: 'Order(42)', v: 'a' },
      { __key__: 'Order("42")', v: 'b' },
    ]);
  });

  test('imported IDs are reserved before they are written', async () => {
    const place = newPlace(store);
    const calls: string[] = [];
    using relay = await relayTo(place.address, (method, request, forward) => {
      if (method === 'ReserveIds')
        calls.push(
          proto.ReserveIdsRequest.decode(request)
            .keys.map(({ path }) => Number(path![0]!.id))
            .join(),
        );
      if (method === 'Commit') calls.push(method);
      return forward();
    });
    await longshore(
      'upload',
      fileOf('id,v\n1,a\n2,b\n3,c\n6755399441055744,out of reach'),
      '--key',
      'id',
      place.via(relay.address),
    );
    await upload(place, 'v\nd\ne\nf', '--append');
    expect(calls).toEqual(['1,2,3', 'Commit']);
    expect(await place.read()).toHaveLength(7);
  });

  test.each([
    ['reject', 1n, { skipped: 0, rejected: 1 }],
    ['last', 3n, { skipped: 1, rejected: 0 }],
  ])('a repeated key does not stop the job (%s), however far apart its rows are', async (rule, value, totals) => {
    for (const between of [0, 6000]) {
      const place = newPlace(store);
      const result = await upload(
        place,
        `${lines('id,v\na,1\nb,2', between, (row) => `c${row},0`)}a,3`,
        '--key',
        'id',
        '--duplicates',
        rule,
      );
      expect(totalsOf(result)).toEqual({ read: between + 3, written: between + 2, ...totals });
      expect((await place.read()).slice(0, 2).map(({ v }) => v)).toEqual([value, 2n]);
      expect(result.stderr.includes('same key as line 2')).toBe(rule === 'reject');
    }
  });

  test('parent keys and lists of dates need no code', async () => {
    const place = newPlace(store);
    await upload(
      place,
      'hotel,room,nights\nh1,12,2024-01-01;2024-01-02',
      mappingOf(
        'parent: [{ kind: Hotel, from: hotel, type: name }]\nkey: { from: room, type: id }\nproperties:\n  nights: { type: timestamp, split: ";" }',
      ),
    );
    expect(await place.read()).toEqual([
      {
        __key__: 'Hotel("h1")/Item(12)',
        nights: [{ time: '2024-01-01T00:00:00.000000Z' }, { time: '2024-01-02T00:00:00.000000Z' }],
      },
    ]);
  });

  test('unindexing reaches long strings inside embedded entities', async () => {
    const body = 'x'.repeat(2000);
    expect(await stored(`doc\n"{""parts"":[{""body"":""${body}""}]}"`)).toEqual([
      { doc: { unindexed: { parts: [{ unindexed: { body: { unindexed: body } } }] } } },
    ]);
  });

  test('an unindexed array has the flag on each element', async () => {
    expect(
      await stored('tags\n"[""a"",""b""]"', mappingOf('properties:\n  tags: { type: json, indexed: false }')),
    ).toEqual([{ tags: [{ unindexed: 'a' }, { unindexed: 'b' }] }]);
  });

  test('4,000 children of one parent get past a server that enforces the group limit, beside other rows', async () => {
    const place = newPlace(store);
    const lastWriteAt = new Map<string, number>();
    const written: string[] = [];
    using relay = await relayTo(
      place.address,
      onCommit((request, forward) => {
        const shops = mutationsIn(request).map(({ upsert }) => upsert!.key!.path![0]!.name!);
        if (shops.some((shop) => Date.now() - (lastWriteAt.get(shop) ?? 0) < 1000))
          throw grpcError('ABORTED', 'too much contention on these datastore entities');
        for (const shop of shops) lastWriteAt.set(shop, Date.now());
        written.push(...shops);
        return forward();
      }),
    );
    const file = fileOf(lines('shop,id', 6000, (row) => `${row % 3 === 0 ? `other${row}` : 's1'},${row}`));
    const result = await longshore(
      'upload',
      file,
      mappingOf('parent: [{ kind: Shop, from: shop, type: name }]\nkey: { from: id, type: id }'),
      place.via(relay.address),
    );
    expect(totalsOf(result)).toEqual({ read: 6000, written: 6000, skipped: 0, rejected: 0 });
    expect(result.stderr).toContain('Throttled by contention');
    expect(written).toHaveLength(6000);
    expect(await place.read()).toHaveLength(6000);
    // The other rows did not wait for the slow group.
    expect(new Set(written.slice(-2000))).toEqual(new Set(['s1']));
  });

  test('a job killed near row 4,000 is offered again, and ends with exactly 10,000 entities', async () => {
    const place = newPlace(store);
    let seen = 0;
    using relay = await relayTo(
      place.address,
      onCommit((request, forward) => {
        seen += mutationsIn(request).length;
        if (seen >= 4000) first.child.kill('SIGKILL');
        return forward();
      }),
    );
    const file = fileOf(lines('n', 10_000, String));
    const first = start(['upload', file, '--rate', '4000', place.via(relay.address)]);
    await first.ended;
    const again = await longshore('upload', file, place.via(relay.address));
    expect(again).toMatchObject({ status: 2, json: { error: { code: 'resumeInstead' } } });
    expect(totalsOf(await longshore('resume', '--rate', 'none'))).toEqual({
      read: 10_000,
      written: 10_000,
      skipped: 0,
      rejected: 0,
    });
    expect((await place.read()).map(({ n }) => Number(n)).toSorted((a, b) => a - b)).toEqual(
      Array.from({ length: 10_000 }, (_, row) => row + 1),
    );
    expect(seen).toBeLessThan(14_000);
  });

  test('a brief outage is retried unattended, and the outcome stays in the history', async () => {
    const place = newPlace(store);
    let failures = 3;
    using relay = await relayTo(
      place.address,
      onCommit((_, forward) => (failures-- > 0 ? Promise.reject(grpcError('UNAVAILABLE')) : forward())),
    );
    expect((await longshore('upload', fileOf('a\n1'), place.via(relay.address))).status).toBe(0);
    expect((await longshore('jobs')).json.jobs).toMatchObject([{ state: 'done', written: 1, retries: 3 }]);
  });

  test('existing keys are skipped while other errors stay visible', async () => {
    const place = newPlace(store);
    await upload(place, 'id,n\na,0', '--key', 'id');
    const result = await upload(
      place,
      'id,n\na,1\nb,x\nc,3',
      '--key',
      'id',
      '--type',
      'n=integer',
      '--if-exists',
      'skip',
    );
    expect(totalsOf(result)).toEqual({ read: 3, written: 1, skipped: 1, rejected: 1 });
    expect(result.stderr).toContain('line 3, n:');
  });

  test('a file that is cut off is not a success', async () => {
    expect(await upload(newPlace(store), 'a,b\n1,"x"\n2,"y"\n3,"')).toMatchObject({
      status: 3,
      json: { read: 3, written: 2, skipped: 0, rejected: 1 },
    });
  });
});
