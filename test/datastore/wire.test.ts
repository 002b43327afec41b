import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatKeyPath, parseKeyPath } from '../../common/key-path.ts';
import { sortableKey } from '../../main/datastore/key-order.ts';
import { sameEntity } from '../../main/datastore/same-content.ts';
import { type Entity, type Key, makeValue, type Value } from '../../main/datastore/values.ts';
import { decodeEntity } from '../../main/datastore/wire/decode.ts';
import { encode, writeEntity } from '../../main/datastore/wire/encode.ts';
import { mutationAt, packMutations, slicesOf, upsertOf } from '../../main/datastore/wire/mutations.ts';
import { digestOfStored, receiptOf } from '../../main/datastore/wire/receipt.ts';
import { keyPath, valuesIn } from '../support/arbitraries.ts';
import { plainEntity, proto } from '../support/google.ts';

const { entity } = valuesIn({ project: 'p', database: 'd', namespace: 'n' });

const googleKey = ({ partition, path }: Key) => ({
  partitionId: { projectId: partition.project, databaseId: partition.database, namespaceId: partition.namespace },
  path: path.map(({ kind, id }) => (typeof id === 'string' ? { kind, name: id } : { kind, id: String(id) })),
});

function googleValue({ type, value, indexed }: Value): object {
  const flag = indexed ? {} : { excludeFromIndexes: true };
  if (type === 'null') return { nullValue: 0, ...flag };
  if (type === 'integer') return { integerValue: String(value), ...flag };
  if (type === 'key') return { keyValue: googleKey(value), ...flag };
  if (type === 'geo') return { geoPointValue: value, ...flag };
  if (type === 'entity') return { entityValue: googleEntity(value), ...flag };
  if (type === 'array') return { arrayValue: { values: value.map(googleValue) } };
  return { [`${type}Value`]: value, ...flag };
}

const googleEntity = ({ key, properties }: Entity) => ({
  key: key && googleKey(key),
  properties: Object.fromEntries([...properties].map(([name, value]) => [name, googleValue(value)])),
});

const encodedByGoogle = (given: Entity) =>
  Buffer.from(proto.Entity.encode(proto.Entity.fromObject(googleEntity(given))).finish());

test("Google's protos read what the codec writes", async () => {
  await fc.assert(
    fc.property(entity, (given) => {
      expect(plainEntity(proto.Entity.decode(encode(writeEntity, given)))).toEqual(
        plainEntity(proto.Entity.decode(encodedByGoogle(given))),
      );
    }),
    { numRuns: 500 },
  );
});

test("the codec reads what Google's protos write", async () => {
  await fc.assert(
    fc.property(entity, (given) => {
      expect(decodeEntity(encodedByGoogle(given))).toEqual(given);
    }),
    { numRuns: 500 },
  );
});

test.each([126, 127, 128, 16_383, 16_384, 2_097_151, 2_097_152])(
  'a string of %i bytes has the right length prefix',
  (length) => {
    const properties = new Map([['text', makeValue('string', 'x'.repeat(length))]]);
    expect(
      proto.Entity.decode(encode(writeEntity, { key: undefined, properties })).properties.text!.stringValue,
    ).toHaveLength(length);
  },
);

test('any rows of a block are a commit request as they stand', async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(entity, fc.boolean()), { maxLength: 6 }), (rows) => {
      const mutations = packMutations(rows.map(([each]) => upsertOf(encode(writeEntity, each))));
      const picked = [...rows.keys()].filter((row) => rows[row]![1]).toReversed();
      const request = proto.CommitRequest.decode(Buffer.concat(slicesOf(mutations, picked)));
      expect(request.mutations.map(({ upsert }) => plainEntity(upsert!))).toEqual(
        picked.map((row) => plainEntity(proto.Entity.decode(encodedByGoogle(rows[row]![0])))),
      );
    }),
  );
});

test('a receipt matches the same content however it is encoded, and no other', async () => {
  await fc.assert(
    fc.property(entity, entity, (one, other) => {
      const written = upsertOf(encode(writeEntity, one));
      const { keys, digests } = receiptOf(packMutations([undefined, written]));
      expect(mutationAt(keys, 1)).toEqual({ key: written.key, entity: undefined });
      expect(digestOfStored(encodedByGoogle(one))).toBe(digests[1]);
      expect(digestOfStored(encodedByGoogle(other)) === digests[1]).toBe(
        sameEntity(written.entity, encodedByGoogle(other)),
      );
    }),
  );
});

test('a key path survives being spelled', async () => {
  await fc.assert(
    fc.property(keyPath, (path) => {
      expect(parseKeyPath(formatKeyPath(path))).toEqual(path);
    }),
    { numRuns: 500 },
  );
});

test.each(['A(0)', 'A(007)', 'A(9223372036854775808)', 'A()', 'A(1)/', 'A(1)B(2)', 'A("x)', '42'])(
  '%s is not a key path',
  (text) => {
    expect(parseKeyPath(text)).toBeUndefined();
  },
);

test('keys sort by kind, then IDs before names, with parents before their children', () => {
  const sorted = [
    'A(-5)',
    'A(2)',
    'A(2)/B(1)',
    'A(10)',
    'A("1")',
    'A("a")',
    'A("a")/A(1)',
    'A("a\\u0000")',
    'A("ab")',
    'A("￿")',
    'A("😀")',
    'AB(1)',
  ];
  const bytesOf = (text: string) => Buffer.from(sortableKey(parseKeyPath(text)!));
  expect(sorted.toReversed().toSorted((a, b) => Buffer.compare(bytesOf(a), bytesOf(b)))).toEqual(sorted);
});
