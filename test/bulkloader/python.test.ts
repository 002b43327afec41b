import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../common/problems.ts';
import { parseUrlsafeKey, urlsafeKey } from '../../main/datastore/urlsafe-key.ts';
import { environment, NOWHERE } from '../../main/mapping/bulkloader/environment.ts';
import { attempt } from '../../main/mapping/bulkloader/running.ts';
import { invoke } from '../../main/mapping/python/functions.ts';

const evaluate = environment({}, NOWHERE);

/** The result, or the code of the problem. */
function run(body: string, x: string | null = null) {
  const result = attempt(body, () => ({ value: invoke(evaluate(`lambda x: (${body})`), [x]) }));
  return 'code' in result ? result.code : result;
}

const recorded = fs
  .readFileSync(path.join(import.meta.dirname, 'python-2.7.tsv'), 'utf8')
  .split('\n')
  .filter((line) => line.includes('\t'))
  .map((line) => line.split('\t'));

test.each(recorded)('as in Python 2.7: %s', (expression, expected) => {
  const result = run(`json.dumps(${expression})`);
  expect(result).toEqual(
    expected === 'error' ? expect.stringMatching(/^(?:python(?!Syntax|Unknown)|notJson)/) : { value: expected },
  );
});

test.each([
  ['int(x) / 100.', 1.5],
  ['(1. + 1.e1) * 2.5', 27.5],
  ["x + ' 2.'", '150 2.'],
  ["len({x, '150', 'a'})", 2n],
])('%s', (body, value) => {
  expect(run(body, '150')).toEqual({ value });
});

describe('an expression reaches nothing outside itself', () => {
  test.each([
    ['open("f")', 'pythonUnknown'],
    ['__import__("os")', 'pythonUnknown'],
    ['os.environ', 'pythonUnknown'],
    ['getattr(x, "upper")', 'pythonUnknown'],
    ['globalThis', 'pythonUnknown'],
    ['constructor', 'pythonUnknown'],
    ['re.constructor', 'pythonUnknown'],
    ['int.__class__', 'pythonUnknown'],
    ['x.constructor', 'pythonMember'],
    ['x.__class__', 'pythonMember'],
    ['[].__proto__', 'pythonMember'],
    ['(lambda: 1).call', 'pythonMember'],
    ['db.GeoPt(1, 2).value', 'pythonMember'],
    ['{}["constructor"]', 'pythonLookup'],
    ['re.match("(?P<a>a)", x).group("constructor")', 'pythonLookup'],
    ['re.match("a", x).group("length")', 'pythonLookup'],
    ['"{0.constructor}".format(x)', 'pythonRefuses'],
    ['eval("len(x)")', 'pythonRefuses'],
    ['eval("[i for i in (1,)]")', 'pythonRefuses'],
    ['eval("9 ** 9")', 'pythonRefuses'],
    ['1); import os; (1', 'pythonSyntax'],
    ['f"{x}"', 'pythonSyntax'],
    ['(y := 1)', 'pythonSyntax'],
  ])('%s', (body, code) => expect(run(body, 'a')).toBe(code));

  test.each([
    '(lambda f: f(f))(lambda f: f(f))',
    'x * 10 ** 10',
    '[0] * 10 ** 9',
    '9 ** 9 ** 9',
    '1 << 10 ** 9',
    'range(10 ** 10)',
    '"%999999999s" % x',
    'x.zfill(10 ** 9)',
    '[1 for a in range(9999) for b in range(9999) if False]',
    '(x * 10 ** 5).replace("a", x * 10 ** 5)',
    '(x * 10 ** 5).join(x * 10 ** 5)',
    're.sub("", x * 10 ** 5, x * 10 ** 4)',
    'str([[[[0] * 999] * 999] * 999])',
    'json.dumps([[[[0] * 999] * 999] * 999])',
    '[[[0] * 999] * 999] * 999 == [[[0] * 999] * 999] * 999',
    'eval("[" * 9999 + "]" * 9999)',
  ])('and is stopped early: %s', (body) => expect(run(body, 'a')).toMatch(/^pythonTooMuch$|^pythonSyntax$/));

  test('while the largest value that can be stored is well within its means', () => {
    const cell = 'ab, '.repeat(250_000);
    expect(run('len(db.Text(x.strip().replace(",", ";").upper()))', cell)).toEqual({ value: 999_999n });
    expect(run('len([int(i) for i in x.split(",")])', Array(20_000).fill('12').join())).toEqual({ value: 20_000n });
  });

  test('and whatever is written gives a value or a problem', async () => {
    const atom = fc.constantFrom(
      'x',
      '1',
      '-2.5',
      'None',
      '""',
      '"%s"',
      '[]',
      '(1, x)',
      '{x: 1}',
      'len',
      'db.GeoPt(1, 2)',
      'x.encode("utf-16")',
    );
    const callee = fc.constantFrom(
      ...'int float str repr sorted max sum zip dict round eval range map json.dumps json.loads re.sub re.findall'.split(
        ' ',
      ),
      ...'x.split x.join x.format x.replace x.decode db.Key db.Key.from_path db.Blob db.Rating datetime.datetime'.split(
        ' ',
      ),
      ...'transform.create_deep_key transform.regexp_bool transform.import_date_time transform.key_kind_n'.split(' '),
    );
    const { expression } = fc.letrec<{ expression: string }>((tie) => ({
      expression: fc.oneof(
        { maxDepth: 3 },
        atom,
        fc
          .tuple(callee, fc.array(tie('expression'), { maxLength: 3 }))
          .map(([name, args]) => `${name}(${args.join()})`),
        fc
          .tuple(tie('expression'), fc.constantFrom(...'+ * % ** // < == in << or'.split(' ')), tie('expression'))
          .map((parts) => `(${parts.join(' ')})`),
        fc
          .tuple(tie('expression'), tie('expression'), fc.constantFrom('[@]', '[@:]', '[::@]', '(@)'))
          .map(([a, b, form]) => `(${a})${form.replace('@', () => b)}`),
      ),
    }));
    await fc.assert(
      fc.property(fc.oneof(expression, fc.string()), fc.string(), (body, x) => {
        expect(run(body, x)).toBeDefined();
      }),
      { seed: 7, numRuns: 3000 },
    );
  });

  test('nor is anything but a function a transform', () => {
    expect(() => evaluate('"text"')).toThrow(Failure);
  });
});

describe('urlsafe keys', () => {
  const partition = { project: 's~demo', database: '', namespace: '' };
  test.each([
    ['agZzfmRlbW9yBwsSAUEYAQw', { partition, path: [{ kind: 'A', id: 1 }] }],
    [
      'agZzfmRlbW9yDwsSAUEiAXgMCxIBQhgFDKIBAm5z',
      {
        partition: { ...partition, namespace: 'ns' },
        path: [
          { kind: 'A', id: 'x' },
          { kind: 'B', id: 5 },
        ],
      },
    ],
  ])('%s', (text, key) => {
    expect(urlsafeKey(key)).toBe(text);
    expect(parseUrlsafeKey(text)).toEqual(key);
  });

  test('any key comes back, and no part of one passes for a key of the same depth', async () => {
    const name = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 80 });
    const id = fc.oneof(name, fc.integer({ min: 1 }), fc.bigInt(2n ** 53n, 2n ** 63n - 1n));
    await fc.assert(
      fc.property(fc.array(fc.record({ kind: name, id }), { minLength: 1, maxLength: 4 }), (path) => {
        const text = urlsafeKey({ partition, path });
        expect(parseUrlsafeKey(text)).toEqual({ partition, path });
        expect(parseUrlsafeKey(text.slice(0, -2))).toBeUndefined();
      }),
      { seed: 7 },
    );
  });
});
