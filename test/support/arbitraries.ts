import * as fc from 'fast-check';
import { toInt64 } from '../../common/int64.ts';
import { type Entity, type Key, makeValue, type Partition, type Value } from '../../main/datastore/values.ts';

const AWKWARD = [
  '',
  ' ',
  '007',
  '3.0',
  'null',
  'true',
  '=1+1',
  "'=x",
  '-5',
  '"',
  ',',
  '\n',
  '\r\n',
  '{"a":1}',
  '[]',
  '北京',
  '😀',
  '\0',
  '\t@x',
  '2024-01-02',
  'A("b")',
  '\ufeff',
  '\\',
];

export const text = fc.oneof(
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.string({ unit: 'grapheme-ascii', maxLength: 200, size: 'max' }),
);
export const name = text.filter((each) => each !== '' && !/^__.*__$/s.test(each));
export const int64 = fc
  .oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-300n, 300n), fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n))
  .map(toInt64);
export const identifier = fc.oneof(
  name,
  int64.filter((id) => id > 0),
  fc.constantFrom('42', 42),
);
export const keyPath = fc.array(fc.record({ kind: name, id: identifier }, { noNullPrototype: true }), {
  minLength: 1,
  maxLength: 3,
});

export function valuesIn(partition: Partition) {
  const key = keyPath.map((path): Key => ({ partition, path }));
  const contents = (entity: fc.Arbitrary<Entity> | undefined) => [
    fc.tuple(fc.constant('null'), fc.constant(null)),
    fc.tuple(fc.constant('boolean'), fc.boolean()),
    fc.tuple(fc.constant('integer'), int64),
    fc.tuple(fc.constant('double'), fc.oneof(fc.double(), fc.constantFrom(0, -0, 3, 0.1, 1e21))),
    fc.tuple(fc.constant('string'), text),
    fc.tuple(
      fc.constant('blob'),
      fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes)),
    ),
    fc.tuple(fc.constant('key'), key),
    fc.tuple(
      fc.constant('timestamp'),
      fc
        .tuple(fc.integer({ min: -62_135_596_800, max: 253_402_300_799 }), fc.nat(999_999))
        .map(([seconds, micros]) => ({ seconds, nanos: micros * 1000 })),
    ),
    fc.tuple(
      fc.constant('geo'),
      fc
        .tuple(fc.double({ min: -90, max: 90, noNaN: true }), fc.double({ min: -180, max: 180, noNaN: true }))
        .map(([latitude, longitude]) => ({ latitude: latitude || 0, longitude: longitude || 0 })),
    ),
    ...(entity ? [fc.tuple(fc.constant('entity'), entity)] : []),
  ];
  const valueAt = (depth: number): fc.Arbitrary<Value> => {
    const embedded =
      depth > 0
        ? fc.record(
            { key: fc.option(key, { nil: undefined, freq: 2 }), properties: propertiesOf(valueAt(depth - 1)) },
            { noNullPrototype: true },
          )
        : undefined;
    const content = fc.oneof(...contents(embedded)) as fc.Arbitrary<[Value['type'], never]>;
    const single = fc.tuple(content, fc.boolean()).map(([[type, value], indexed]) => makeValue(type, value, indexed));
    // Datastore keeps the order of an array only if its elements share one flag.
    const array = fc.tuple(fc.array(content, { maxLength: 3 }), fc.boolean()).map(([elements, indexed]) =>
      makeValue(
        'array',
        elements.map(([type, value]) => makeValue(type, value, indexed)),
      ),
    );
    return fc.oneof({ weight: 4, arbitrary: single }, { weight: 1, arbitrary: array });
  };
  const value = valueAt(2);
  return { key, value, entity: fc.record({ key, properties: propertiesOf(value) }, { noNullPrototype: true }) };
}

function propertiesOf(value: fc.Arbitrary<Value>) {
  return fc.array(fc.tuple(name, value), { maxLength: 4 }).map((entries) => new Map(entries));
}
