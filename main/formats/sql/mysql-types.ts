import mysql, { type FieldPacket } from 'mysql2';
import * as binders from './binders.ts';
import { type Dialect, MAX_KEY_LENGTH } from './database.ts';
import * as values from './values.ts';

const { Types, Charsets } = mysql;
const INTEGER_BITS: Record<string, number> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 };
const SIZE_BITS: Record<string, number> = { tiny: 8, '': 16, medium: 24, long: 32 };
/** MySQL promises nothing for earlier dates. */
const FIRST_YEAR = 1000;

function binderFor(definition: string): binders.Binder {
  const [, name = '', size, scale] = /^(\w+)(?:\((\d+)(?:,(\d+))?\))?/.exec(definition.toLowerCase()) ?? [];
  const length = Number(size ?? 0);
  const [, large, family] = /^(tiny|medium|long|)(text|blob)$/.exec(name) ?? [];
  const maxBytes = 2 ** SIZE_BITS[large!]! - 1;
  if (family === 'blob') return binders.blobs(maxBytes);
  if (family === 'text') return binders.textsWhere((text) => Buffer.byteLength(text) <= maxBytes);
  if (name in INTEGER_BITS) return binders.integers(INTEGER_BITS[name]!, /unsigned/i.test(definition));
  switch (name) {
    case 'bit':
      return binders.integers(length, true);
    case 'year':
      return binders.textsWhere((text) => /^\d{4}$/.test(text));
    case 'decimal':
      return binders.decimals(length, Number(scale ?? 0));
    case 'float':
    case 'double': {
      const [bind, unrounded] = [binders.floats(name === 'float' ? 32 : 64), binders.decimals(length, Number(scale))];
      return (text, type) => (scale === undefined || unrounded(text, type) ? bind(text, type) : undefined);
    }
    case 'datetime':
    case 'timestamp':
      return binders.times(length, FIRST_YEAR);
    case 'date':
      return binders.dates;
    case 'varchar':
    case 'char':
      return binders.textsWhere((text) => binders.lengthOf(text) <= length && !(name === 'char' && text.endsWith(' ')));
    case 'varbinary':
    case 'binary':
      return binders.blobs(length, name === 'binary' ? length : 0);
    case 'enum':
      // The server would take another letter case, or a number, for one of its members.
      return binders.textsWhere((text) => definition.includes(`'${text.replace(/['\\]/g, '$&$&')}'`));
    case 'uuid':
      return binders.uuids;
    case 'json':
      return binders.jsonAsParsed;
    default:
      return binders.anyText;
  }
}

export const mysqlDialect: Dialect = {
  quote: (identifier) => `\`${identifier.replaceAll('`', '``')}\``,
  placeholder: () => '?',
  begin: 'START TRANSACTION',
  insert: 'INSERT INTO',
  locking: 'FOR UPDATE',
  // Keys that differ only in case or accents are different keys.
  tableOptions: 'ENGINE = InnoDB ROW_FORMAT = DYNAMIC CHARACTER SET utf8mb4 COLLATE utf8mb4_bin',
  natives: {
    string: 'LONGTEXT',
    integer: 'BIGINT',
    double: 'DOUBLE',
    boolean: 'TINYINT(1)',
    timestamp: 'DATETIME(6)',
    blob: 'LONGBLOB',
  },
  keyDefinition: `VARCHAR(${MAX_KEY_LENGTH})`,
  binderFor,
};

/** How to read a column of a result, whose values are as the driver gives them under the connection's options. */
export function readingOf({
  columnType,
  columnLength,
  characterSet,
  extendedFormat,
}: FieldPacket): values.ColumnReading {
  if (columnType === Types.JSON || extendedFormat === 'json') return { type: 'json', read: values.jsonValue };
  if (columnType === Types.TINY && columnLength === 1)
    return { type: 'boolean', read: (flag: number) => values.flagValue(String(flag)) };
  switch (columnType) {
    case Types.TINY:
    case Types.SHORT:
    case Types.INT24:
    case Types.LONG:
    case Types.LONGLONG:
    case Types.YEAR:
      return { type: 'integer', read: (integer: number | string) => values.integerValue(String(integer)) };
    case Types.BIT: {
      const [type, read] =
        columnLength === 1 ? ['boolean' as const, values.flagValue] : ['integer' as const, values.integerValue];
      return { type, read: (bits: Buffer) => read(String(BigInt(`0x0${bits.toString('hex')}`))) };
    }
    case Types.DECIMAL:
    case Types.NEWDECIMAL:
      return { type: 'double', read: values.decimalValue };
    case Types.FLOAT:
      return { type: 'double', read: (single: number) => values.doubleValue(values.shortestSingle(single)) };
    case Types.DOUBLE:
      return { type: 'double', read: values.doubleValue };
    case Types.DATE:
    case Types.DATETIME:
      return { type: 'timestamp', read: values.timeValue };
    case Types.TIMESTAMP:
      // An instant, which the session shows in UTC. A DATETIME names no zone, so the user's applies.
      return { type: 'timestamp', read: (time: string) => values.timeValue(time.startsWith('0') ? time : `${time}Z`) };
    case Types.TIME:
    case Types.NULL:
      return { type: 'string', read: values.textValue };
    default:
      return characterSet === Charsets.BINARY
        ? { type: 'blob', read: values.blobValue }
        : { type: 'string', read: values.textValue };
  }
}
