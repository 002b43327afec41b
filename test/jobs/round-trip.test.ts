import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { sortableKey } from '../../main/datastore/key-order.ts';
import { makeValue, type Value } from '../../main/datastore/values.ts';
import { identifier, name, valuesIn } from '../support/arbitraries.ts';
import { longshore } from '../support/command.ts';
import { stopDatabases } from '../support/databases.ts';
import { outputs } from '../support/formats.ts';
import { ALL_STORES, describeOn, newPlace } from '../support/places.ts';

afterAll(stopDatabases);

describeOn(ALL_STORES, 'download then upload', (store) => {
  // What an emulator does to a value is the same whatever the format.
  const tried = outputs().filter(({ name: format }) => store === 'sandbox' || /^(?:csv|entities)/.test(format));
  test.for(tried)('gives identical entities through $name', async ({ place: placeFor, flags, skipped }, { skip }) => {
    skip(Boolean(skipped), String(skipped));
    let run = 0;
    await fc.assert(
      fc.property(fc.noShrink(fc.integer()), async (seed) => {
        const [from, to] = [newPlace(store, { namespace: `from${++run}` }), newPlace(store, { namespace: `to${run}` })];
        const { value } = valuesIn(from.partition);
        const foreign = valuesIn({ project: from.project, database: '', namespace: 'elsewhere' }).key.map((key) =>
          makeValue('key', key),
        );
        const legacy = fc.constantFrom(
          makeValue('string', 'long text', false, 15),
          makeValue('blob', Buffer.of(1), false, 22),
        );
        // Some columns are of one type, as most real ones are, and some of any.
        const columns = await fc.sample(fc.tuple(name, value, fc.boolean()), { seed, numRuns: 25 });
        const cellIn = (usual: Value, isMixed: boolean) =>
          fc.oneof(
            { weight: 12, arbitrary: isMixed ? value : value.filter(({ type }) => type === usual.type) },
            fc.constantFrom(undefined, makeValue('null', null)),
            isMixed ? fc.oneof(foreign, legacy) : fc.constant(usual),
          );
        const parents = fc.array(fc.record({ kind: name, id: identifier }), { maxLength: 2 });
        const rows = await fc.sample(
          fc.tuple(parents, identifier, fc.tuple(...columns.map(([, usual, isMixed]) => cellIn(usual, isMixed)))),
          { seed, numRuns: 40 },
        );
        const entities = rows.map(([path, id, cells]) => ({
          key: [...path, { kind: 'Item', id }],
          properties: new Map(cells.flatMap((cell, at) => (cell ? [[columns[at]![0], cell] as const] : []))),
        }));
        await from.put([...new Map(entities.map((entity) => [sortableKey(entity.key), entity])).values()]);

        const file = await placeFor(run);
        expect(await longshore('download', file, '--kind', 'Item', flags, from.flags)).toMatchObject({ status: 0 });
        expect(await longshore('upload', file, to.flags)).toMatchObject({ status: 0 });
        // Keys that pointed into the source point into the destination.
        const spelled = async (place: typeof from) =>
          JSON.stringify(
            await place.read(),
            (field, each) =>
              field === 'namespaceId' && each === place.target.namespace
                ? 'home'
                : typeof each === 'bigint'
                  ? `${each}n`
                  : typeof each === 'number'
                    ? `${Object.is(each, -0) ? '-0' : each}d`
                    : each,
            1,
          );
        expect(await spelled(to)).toBe(await spelled(from));
      }),
      { numRuns: Number(process.env.RUNS ?? 3) },
    );
  });
});
