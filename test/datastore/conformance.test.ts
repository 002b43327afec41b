import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKeyPath } from '../../common/key-path.ts';
import { sameEntity } from '../../main/datastore/same-content.ts';
import type { Store } from '../../main/datastore/store.ts';
import { type Entity, makeValue, type Value } from '../../main/datastore/values.ts';
import { decodeEntity } from '../../main/datastore/wire/decode.ts';
import { encode, writeEntity, writeKey } from '../../main/datastore/wire/encode.ts';
import { packMutations, upsertOf } from '../../main/datastore/wire/mutations.ts';
import { countEntities, firstEntities, readPages } from '../../main/jobs/reads.ts';
import { quickCourier } from '../../main/pacing/quick-calls.ts';
import { valuesIn } from '../support/arbitraries.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';

const soon = () => Date.now() + 60_000;
const keyIn = ({ partition }: Store, text: string) => ({ partition, path: parseKeyPath(text)! });
const encodedKey = (store: Store, text: string) => encode(writeKey, keyIn(store, text));
const entityIn = (store: Store, key: string, properties: Record<string, Value> = {}) => ({
  key: keyIn(store, key),
  properties: new Map(Object.entries(properties)),
});
const upserts = (entities: Entity[]) =>
  packMutations(entities.map((entity) => upsertOf(encode(writeEntity, entity)))).bytes;
const put = (store: Store, ...entities: Entity[]) => store.commit([upserts(entities)], soon());
const linkTo = (store: Store) => ({ store, courier: quickCourier(store) });
const nested = (depth: number): Value =>
  depth === 0
    ? makeValue('null', null)
    : makeValue('entity', { key: undefined, properties: new Map([['in', nested(depth - 1)]]) });

describeOn(ALL_STORES, 'a store', (name) => {
  test('gives back any entity as it was written', async () => {
    using store = await newPlace(name).open();
    await fc.assert(
      fc.property(valuesIn(store.partition).entity, async (entity) => {
        await put(store, entity);
        const [found] = await store.lookup([encode(writeKey, entity.key)], soon());
        expect(decodeEntity(found!).properties).toEqual(entity.properties);
        expect(sameEntity(found, encode(writeEntity, entity))).toBe(true);
      }),
      { numRuns: 60 },
    );
  });

  test('answers a lookup in the order asked, with gaps, and keeps IDs and names apart', async () => {
    using store = await newPlace(name).open();
    await put(
      store,
      entityIn(store, 'Item(42)', { by: makeValue('string', 'id') }),
      entityIn(store, 'Item("42")', { by: makeValue('string', 'name') }),
    );
    const found = await store.lookup(
      ['Item("42")', 'Item(7)', 'Item(42)'].map((key) => encodedKey(store, key)),
      soon(),
    );
    expect(found.map((entity) => entity && decodeEntity(entity).properties.get('by')!.value)).toEqual([
      'name',
      undefined,
      'id',
    ]);
  });

  test('pages to the end in key order, and counts', async () => {
    using store = await newPlace(name).open();
    await put(
      store,
      ...['Item("a")', 'Item(10)', 'Item(9)', 'Item("b")', 'Other(1)'].map((key) => entityIn(store, key)),
    );
    const pages = await Array.fromAsync(readPages(linkTo(store), { kind: 'Item', limit: Infinity }, 2));
    expect(pages.flat().map((entity) => decodeEntity(entity).key!.path[0]!.id)).toEqual([9, 10, 'a', 'b']);
    expect(await countEntities(linkTo(store), { kind: 'Item' })).toBe(4);
    expect(await countEntities(linkTo(store), { kind: 'Item' }, 3)).toBe(3);
    expect(await countEntities(linkTo(store), { kind: 'Nothing' })).toBe(0);
  });

  test('keeps namespaces and databases apart', async () => {
    const place = newPlace(name, { namespace: 'one', database: 'named' });
    using store = await place.open();
    await put(store, entityIn(store, 'Item(1)'));
    expect(await place.read()).toEqual([{ __key__: 'Item(1)' }]);
    for (const elsewhere of [{ namespace: 'two' }, { database: 'other' }]) {
      const same = newPlace(name);
      Object.assign(same.target, place.target, elsewhere);
      using other = await same.open();
      expect(await other.lookup([encodedKey(other, 'Item(1)')], soon())).toEqual([undefined]);
      // The Datastore emulator's queries see every database of a project.
      if (name !== 'datastore' || 'namespace' in elsewhere)
        expect(await firstEntities(linkTo(other), { kind: 'Item' }, 5)).toEqual([]);
    }
  });

  test('deletes, whether or not the key exists', async () => {
    const place = newPlace(name);
    using store = await place.open();
    await put(store, entityIn(store, 'Item(1)'), entityIn(store, 'Item(2)'));
    await store.commit(
      [packMutations(['Item(1)', 'Item(3)'].map((key) => ({ key: encodedKey(store, key), entity: undefined }))).bytes],
      soon(),
    );
    expect(await place.read()).toEqual([{ __key__: 'Item(2)' }]);
  });

  test('allocates distinct IDs, and accepts reservations', async () => {
    using store = await newPlace(name).open();
    const incomplete = encode(writeKey, { partition: store.partition, path: [{ kind: 'Item', id: undefined }] });
    await store.reserveIds([encodedKey(store, 'Item(1)')], soon());
    const ids = [
      ...(await store.allocateIds([incomplete, incomplete], soon())),
      ...(await store.allocateIds([incomplete], soon())),
    ];
    expect(new Set(ids).size).toBe(3);
    expect(ids.every((id) => id > 1)).toBe(true);
  });

  test('reads and writes in a transaction, and writes nothing if the change fails', async () => {
    const place = newPlace(name);
    using store = await place.open();
    const keys = [encodedKey(store, 'Item(1)')];
    const increment = () =>
      store.transact(
        keys,
        ([found]) =>
          upserts([
            entityIn(store, 'Item(1)', {
              n: makeValue('integer', Number(found ? decodeEntity(found).properties.get('n')!.value : 0) + 1),
            }),
          ]),
        soon(),
      );
    await increment();
    await expect(
      store.transact(
        keys,
        () => {
          throw new Error('changed my mind');
        },
        soon(),
      ),
    ).rejects.toThrow('changed my mind');
    await increment();
    expect(await place.read()).toEqual([{ __key__: 'Item(1)', n: 2n }]);
  });

  test.each<[string, Record<string, Value>]>([
    ['an indexed string of 1,501 bytes', { text: makeValue('string', `${'界'.repeat(500)}x`) }],
    ['an array in an array', { list: makeValue('array', [makeValue('array', [makeValue('integer', 1)])]) }],
    ['a reserved property name', { __x__: makeValue('null', null) }],
    ['latitude 91', { at: makeValue('geo', { latitude: 91, longitude: 0 }) }],
    ['entities nested 21 deep', { deep: nested(21) }],
  ])('refuses %s', async (_, properties) => {
    using store = await newPlace(name).open();
    await expect(put(store, entityIn(store, 'Item(1)', properties))).rejects.toMatchObject({
      status: 'INVALID_ARGUMENT',
    });
  });

  test('accepts values at the limits', async () => {
    const place = newPlace(name);
    using store = await place.open();
    await put(
      store,
      entityIn(store, 'Item(1)', {
        text: makeValue('string', '界'.repeat(500)),
        deep: nested(20),
        big: makeValue('string', 'x'.repeat(1_000_000), false),
      }),
    );
    expect(await place.read()).toHaveLength(1);
  });

  test('refuses one key twice in a commit', async () => {
    using store = await newPlace(name).open();
    await expect(put(store, entityIn(store, 'Item(1)'), entityIn(store, 'Item(1)'))).rejects.toMatchObject({
      status: 'INVALID_ARGUMENT',
    });
  });

  test('answers a ping without storing anything', async () => {
    const place = newPlace(name);
    using store = await place.open();
    await store.ping('Item', 45_000, soon());
    expect(await place.read()).toEqual([]);
  });
});

describeOn(['sandbox'], 'limits that the emulators let pass', (name) => {
  const large = (length: number) => makeValue('string', 'x'.repeat(length), false);
  test.each<[string, string, Record<string, Value>]>([
    ['an entity over 1 MiB', 'Item(1)', { a: large(600_000), b: large(600_000) }],
    ['a key over 6 KiB', Array.from({ length: 5 }, () => `Item("${'k'.repeat(1400)}")`).join('/'), {}],
    [
      '20,001 indexed values',
      'Item(1)',
      {
        list: makeValue(
          'array',
          Array.from({ length: 20_001 }, (_, n) => makeValue('integer', n)),
        ),
      },
    ],
  ])('it refuses %s', async (_, key, properties) => {
    using store = await newPlace(name).open();
    await expect(put(store, entityIn(store, key, properties))).rejects.toMatchObject({ status: 'INVALID_ARGUMENT' });
  });

  test('it never allocates an ID that was reserved', async () => {
    using store = await newPlace(name).open();
    const incomplete = encode(writeKey, { partition: store.partition, path: [{ kind: 'Item', id: undefined }] });
    const [first] = await store.allocateIds([incomplete], soon());
    await store.reserveIds([encodedKey(store, `Item(${Number(first) + 1})`)], soon());
    expect(await store.allocateIds([incomplete], soon())).toEqual([Number(first) + 2]);
  });
});
