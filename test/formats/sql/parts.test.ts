import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { PropertyType } from '../../../common/mapping.ts';
import { parseUrl } from '../../../main/formats/sql/address.ts';
import { mysqlDialect } from '../../../main/formats/sql/mysql-types.ts';
import { legalNames } from '../../../main/formats/sql/names.ts';
import { keepPassword } from '../../../main/formats/sql/passwords.ts';
import { postgresDialect } from '../../../main/formats/sql/postgres-types.ts';
import { name } from '../../support/arbitraries.ts';

test('any password is taken out of a URL, escaped or not', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), (password) => {
      const spellings = [
        `mysql://me:${encodeURIComponent(password)}@localhost:3307/shop`,
        `mysql://me@localhost:3307/shop?password=${encodeURIComponent(password)}`,
        ...(password.includes('%') ? [] : [`mysql://me:${password}@localhost:3307/shop`]),
      ];
      for (const url of spellings)
        expect(parseUrl(url)).toMatchObject({ password, address: { url: 'mysql://me@localhost:3307/shop' } });
    }),
  );
});

test.each([
  'postgresql+psycopg2://me:secret@localhost/shop',
  'jdbc:mysql://localhost/shop?user=me&password=secret',
  'mysql://me:secret/shop',
  'mysql://me:secret@localhost',
  'postgres://localhost/shop?pwd=secret',
])('%s is refused without being quoted', (url) => {
  expect(() => keepPassword(url)).toThrow(/^(?!.*secret).*badDatabase/);
});

test('a server on another computer is verified, unless its URL says otherwise', () => {
  const tlsOf = (url: string) => parseUrl(url).address.tls;
  expect(tlsOf('postgres://db.invalid/shop')).toBe('verify-full');
  expect(tlsOf('mysql://db.invalid/shop?ssl-mode=REQUIRED')).toBe('require');
  expect(tlsOf('postgres://[::1]/shop')).toBe('disable');
  expect(tlsOf('postgres:///shop?host=/run/postgresql')).toBe('disable');
});

test('column names are short and distinct, and a good one is left alone', async () => {
  await fc.assert(
    fc.property(fc.array(fc.oneof(name, fc.constantFrom('a', 'A', 'a_2'))), (wanted) => {
      const names = legalNames(['good one', ...wanted]);
      expect(new Set(names.map((each) => each.toLowerCase())).size).toBe(names.length);
      expect(names.filter((each) => !each || Buffer.byteLength(each) > 63)).toEqual([]);
      expect(names[0]).toBe('good one');
    }),
  );
});

test.each<[string, PropertyType, string, string]>([
  ['mysql decimal(5,2)', 'double', '999.99', '1.005'],
  ['mysql decimal(5,2)', 'integer', '999', '1000'],
  ['mysql int(10) unsigned', 'integer', '4294967295', '-1'],
  ['mysql int(11)', 'double', '3.0', '3.5'],
  ['mysql float', 'double', '0.1', '0.123456789'],
  ['mysql double(6,2)', 'double', '0.25', '0.125'],
  ['mysql double', 'double', '0.0', '-0.0'],
  ['mysql datetime', 'timestamp', '2024-01-02T03:04:05Z', '2024-01-02T03:04:05.500Z'],
  ['mysql date', 'timestamp', '2024-01-02T00:00:00Z', '2024-01-02T00:00:01Z'],
  ['mysql varchar(2)', 'string', '😀😀', 'ab '],
  ['mysql char(3)', 'string', 'a', 'a '],
  ["mysql enum('a','b')", 'string', 'a', 'A'],
  ['mysql binary(2)', 'blob', 'AAA=', 'AA=='],
  ['postgres double precision', 'integer', '5', '9007199254740993'],
  ['postgres numeric(12,8)', 'double', '1.5e-7', '1.55e-7'],
  ['postgres timestamp(3) with time zone', 'timestamp', '2024-01-02T03:04:05.500Z', '2024-01-02T03:04:05.500001Z'],
  ['postgres character(2)', 'string', 'ab', 'a'],
  ['postgres jsonb', 'json', '{"1e5":1.0}', '[1e+21]'],
  ['postgres text[]', 'json', '["a",null]', '["a",1]'],
])('a column of %s takes the %s %s, and not %s, which it would change', (column, type, held, changed) => {
  const bind = (column.startsWith('mysql') ? mysqlDialect : postgresDialect).binderFor(column.replace(/^\w+ /, ''));
  expect(bind(held, type)).toBeDefined();
  expect(bind(changed, type)).toBeUndefined();
});
