import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { makeValue } from '../../main/datastore/values.ts';
import { compilePattern } from '../../main/mapping/conversions/patterns.ts';
import { eachInTime } from '../../main/mapping/conversions/time-limit.ts';
import { formatMapping, parseMapping } from '../../main/mapping/mapping-file.ts';
import { longshore, totalsOf } from '../support/command.ts';
import { fileOf, lines, scratch } from '../support/files.ts';
import { newPlace } from '../support/places.ts';
import { integer, NULL, string } from '../support/values.ts';
import { mappingFile, problemOf, rowsIn, under } from './support.ts';

const valueOf = async (rule: string, cell: string) => {
  const [result] = await under(`properties: { v: { ${rule} } }`, `v,w,z\n"${cell}",W,\n`);
  return typeof result === 'string' ? { rejected: result } : (result as { v?: unknown }).v;
};

test.each<[string, string, unknown]>([
  ['type: string, steps: [trim, upper]', ' straße　', 'STRASSE'],
  ['type: string, steps: [lower]', 'ÀB', 'àb'],
  ['type: string, steps: [title]', "élan o'NEIL-smith 2ND", "Élan O'neil-Smith 2nd"],
  ['type: string, steps: [{ replace: ., with: $& }]', 'a.b.', 'a$&b$&'],
  [String.raw`type: string, steps: [{ replacePattern: '(\w+)\-(\w+)', with: $2 $1 }]`, 'a-b', 'b a'],
  ['type: string, steps: [{ extract: "(?i)^x(.)" }]', 'X😀y', '😀'],
  [String.raw`type: integer, steps: [{ extract: '\d+' }]`, 'about 42 kg', 42n],
  [String.raw`type: integer, steps: [{ extract: '\d+' }]`, 'none', null],
  ['type: string, steps: [{ map: { 007: 1.50, no: null } }]', '007', '1.50'],
  ['type: string, steps: [{ map: { a: b } }]', 'constructor', 'constructor'],
  ['type: boolean, steps: [{ map: { M: true }, otherwise: false }]', 'F', false],
  ['type: boolean, steps: [{ map: { M: true }, otherwise: false }]', '', null],
  ['type: integer, steps: [{ map: { N/A: "" } }], default: 0', 'N/A', 0n],
  ['type: double, decimal: comma, default: 1.5', '', 1.5],
  ['type: timestamp, format: dd/MM/yyyy, default: 2020-01-02', '', { time: '2020-01-02T00:00:00.000000Z' }],
  ['type: string, value: 007', 'x', '007'],
  ['type: string, template: "{{{v}}}-{w}"', 'a', '{a}-W'],
  ['type: string, template: "{v}, {z}"', '', null],
  ['type: integer, split: ;, steps: [{ replace: "#", with: "" }]', '#1;#2', [1n, 2n]],
  ['type: string, split: ;, steps: [trim]', 'a ; b', ['a', 'b']],
  ['type: string, split: ;, default: a;b', '', ['a', 'b']],
  ['type: integer, split: ;, steps: [trim]', '1;x', { rejected: 'doesNotFit' }],
  [String.raw`type: double, findAll: '[\d.]+'`, '1.5 by 2', [1.5, 2]],
  [String.raw`type: double, findAll: '\d+', empty: keep`, 'none', []],
  ['type: string, items: [v, z, w]', 'a', ['a', 'W']],
  ['type: key, kind: Shop, by: id, parent: [{ kind: Town, from: w, type: name }]', '7', { key: 'Town("W")/Shop(7)' }],
  ['type: key, kind: Shop, parent: [{ kind: Town, from: z, type: name }]', '', null],
  ['type: key, kind: Shop, parent: [{ kind: Town, from: z, type: name }]', 'a', { rejected: 'emptyKey' }],
  ['type: string, typed: true, steps: [upper]', '{""stringValue"":""ab""}', 'AB'],
])('{ %s } makes of "%s" %o', async (rule, cell, expected) => {
  expect(await valueOf(rule, cell)).toEqual(expected);
});

test.each([
  ['type: string, steps: [{ extract: ( }]', 'badPattern'],
  ['type: integer, default: many', 'badConstant'],
  ['type: string, from: v, value: a', 'rivalOptions'],
  ['type: string, template: "{nope}"', 'missingColumns'],
  ['type: string, steps: [shout]', 'badMapping'],
  ['type: string, hook: shout', 'hooksNeeded'],
  [`type: string, steps: [${'{ replace: a, with: aaaaaaaa }, '.repeat(12)}]`, 'textGrows'],
])('{ %s } stops the job: %s', async (rule, code) => {
  expect(await problemOf(valueOf(rule, 'a'))).toMatchObject({ code });
});

test('steps apply to a key, and one that they empty is rejected', async () => {
  const key = String.raw`key: { from: v, type: id, steps: [{ extract: '[1-9]\d*' }] }`;
  expect(await under(key, 'v,w\nA-007,x\nnone,x\nB7,x\n')).toEqual([{ key: 'Item(7)' }, 'emptyKey', 'duplicateKey']);
});

test('dotted names make embedded entities, and one with nothing in it is left out', async () => {
  const yaml = `properties:
  home.city: { from: c, type: string, embed: true, empty: omit }
  home.map.zoom: { from: z, type: integer, embed: true, empty: omit, indexed: false }
  a.b: { from: n, type: integer }`;
  expect(await under(yaml, 'n,c,z\n1,York,3\n2,,\n')).toEqual([
    { 'a.b': 1n, home: { city: 'York', map: { zoom: { unindexed: 3n } } } },
    { 'a.b': 2n },
  ]);
  const clash = under(`${yaml}\n  home: { from: n, type: integer }`, 'n,c,z\n1,York,3\n');
  expect(await problemOf(clash)).toEqual({ code: 'repeatedProperty', name: 'home' });
});

test.each<[string, string[], unknown[]]>([
  ['is: [a, 007]', ['a', 'b', '007', '7'], [0n, 2n]],
  ['isNot: ""', ['a', ''], [0n]],
  ['steps: [trim, lower], is: a', [' A', 'b'], [0n]],
  ['matches: ^a, doesNotMatch: z$', ['ab', 'az', 'b'], [0n]],
  ['above: 9, atMost: 10.5', ['9', '10', '10.5', '11', '', 'N/A'], [1n, 2n, 'doesNotFit']],
  ['above: 9007199254740992', ['9007199254740992', '9007199254740993'], [1n]],
  ['atLeast: 2024-01-31, below: 2025-01-01', ['2024-01-30', '31/01/2024', '2025-01-01'], [1n]],
])('the filter { %s } keeps what it should', async (tests, cells, expected) => {
  const csv = lines('n,v', cells.length, (row) => `${row - 1},${cells[row - 1]!}`);
  const results = await under(`filter: [{ from: v, ${tests} }]\nproperties: { n: { type: integer } }`, csv);
  expect(results.map((result) => (typeof result === 'string' ? result : (result as { n?: unknown }).n))).toEqual(
    expected,
  );
});

test('a mapping with any text in its conversions is saved and opened unchanged', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('007', 'null', 'true', '~', '1e3', ' a ', '\n'),
  );
  const some = text.filter((each) => each !== '' && each !== '__proto__');
  const property = fc.property(some, text, (name, other) => {
    const steps = [
      { replace: name, with: other },
      { map: { [name]: other }, otherwise: other },
    ];
    const mapping = {
      kind: 'Item',
      key: 'auto' as const,
      join: [{ file: name, on: name, to: name, as: name }],
      filter: [{ from: name, is: [other], atLeast: name }],
      properties: [{ name: 'map', type: 'string' as const, value: other, default: other, steps }],
      output: [{ column: name, value: other, separator: other, item: -1 }],
    };
    expect(parseMapping(formatMapping(mapping), 'm.yaml')).toEqual(mapping);
  });
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

describe('a pattern that never ends', () => {
  const ENDLESS = `${'a'.repeat(50)}!`;

  test('is stopped and named, but many quick rows are not', () => {
    const pattern = compilePattern('^(a+)+$');
    expect(() => eachInTime(0.2, ['aa', ENDLESS], (text) => pattern.first(text))).toThrow(
      /takesTooLong.*\^\(a\+\)\+\$.*a!/,
    );
    let done = 0;
    eachInTime(1, Array.from({ length: 25 }), () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      done++;
    });
    expect(done).toBe(25);
  });

  test('is named from a thread too', async () => {
    const yaml = 'properties: { v: { type: string, steps: [{ extract: "^(a+)+$" }] } }';
    expect(await problemOf(under(yaml, `v,w\n${ENDLESS},x\n`, { threads: 1 }))).toMatchObject({ code: 'takesTooLong' });
  });
});

test('a download by the same mapping uploads back with no conversion done twice', async () => {
  const [place, other] = [newPlace(), newPlace('sandbox', { namespace: 'back' })];
  const mapping = mappingFile(`key: { from: id, type: name, steps: [{ replace: a, with: aa }] }
filter: [{ from: email, isNot: '' }]
properties:
  email: { type: string, steps: [{ replace: '@', with: '@@' }] }
  host: { from: email, type: string, steps: [{ extract: '@(.*)' }] }
  both: { items: [id, email], type: string }
  home.city: { from: city, type: string, embed: true }
  origin: { value: import, type: string }`);
  const file = fileOf('id,email,city\na,x@y,York\nb,,Hull\n');
  expect(totalsOf(await longshore('upload', file, mapping, place.flags))).toEqual({
    read: 2,
    written: 1,
    skipped: 1,
    rejected: 0,
  });
  await longshore('download', scratch('out.csv'), '--kind', 'Item', mapping, place.flags);
  expect(rowsIn(scratch('out.csv'))).toEqual([
    ['id', 'email', 'host', 'both', 'city', 'origin'],
    ['aa', 'x@@y', 'y', 'a;x@y', 'York', 'import'],
  ]);
  await longshore('upload', scratch('out.csv'), other.flags);
  expect(await other.read()).toEqual(await place.read());
});

test('a copy converts, filters, and leaves alone what the steps do not change', async () => {
  const place = newPlace();
  const long = 'é'.repeat(1000);
  await place.put([
    {
      key: 'Item(1)',
      properties: {
        n: integer(5),
        name: string(' ann '),
        text: makeValue('string', ` ${long}`, false, 15),
        tags: makeValue('array', [string('A')]),
      },
    },
    { key: 'Item(2)', properties: { n: integer(6), name: string(''), text: NULL } },
    { key: 'Item(3)', properties: { n: integer(1), name: string(' skipped ') } },
  ]);
  const mapping = mappingFile(`filter: [{ from: n, above: 1 }]
properties:
  name: { type: string, steps: [trim] }
  text: { type: string, steps: [trim] }
  tags: { type: string, list: true, steps: [lower] }
  meta.label: { template: '#{n}', type: string, embed: true }
  level: { type: integer, default: 1 }`);
  const copied = await longshore('copy', '--kind', 'Item', mapping, place.flags);
  expect(totalsOf(copied)).toEqual({ read: 3, written: 2, skipped: 1, rejected: 0 });
  expect(await place.read()).toEqual([
    {
      __key__: 'Item(1)',
      n: 5n,
      name: 'ann',
      text: { unindexed: { meaning: 15, of: long } },
      tags: ['a'],
      meta: { label: '#5' },
      level: 1n,
    },
    { __key__: 'Item(2)', n: 6n, name: '', text: null, meta: { label: '#6' }, level: 1n },
    { __key__: 'Item(3)', n: 1n, name: ' skipped ' },
  ]);
});
