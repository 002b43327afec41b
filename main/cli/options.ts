import path from 'node:path';
import { z } from 'zod';
import { PROPERTY_TYPES, type PropertyType } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import { type Pace, paceSchema, type Prices, pricesSchema } from '../../common/pace.ts';
import { Failure } from '../../common/problems.ts';
import { newZoneSchema, type Reading, readingSchema } from '../../common/reading.ts';
import { type Target, targetSchema } from '../../common/target.ts';
import type { UploadRequest } from '../../common/upload.ts';
import { type Writing, writingOf, writingSchema } from '../../common/writing.ts';
import { connectionNamed, readSettings } from '../jobs/settings.ts';

type TextOption =
  | keyof Omit<Reading & Writing, 'header' | 'lineEnds'>
  | 'kind'
  | 'where'
  | 'omit'
  | 'order'
  | 'limit'
  | 'words'
  | 'near'
  | 'within'
  | 'index'
  | 'group'
  | 'toProject'
  | 'toEmulator'
  | 'toDatabase'
  | 'toNamespace'
  | 'toKind'
  | 'toCredentials'
  | 'toImpersonate'
  | 'toConnection'
  | 'connection'
  | 'impersonate'
  | 'save'
  | 'remove'
  | 'colour'
  | 'key'
  | 'mapping'
  | 'saveMapping'
  | 'maxRejects'
  | 'file'
  | 'project'
  | 'emulator'
  | 'database'
  | 'namespace'
  | 'credentials'
  | 'endpoint'
  | 'proxy'
  | 'redis'
  | 'name'
  | 'rate'
  | 'bandwidth'
  | 'dailyWrites'
  | 'maxWait'
  | 'prices'
  | 'hooks'
  | 'hookOptions'
  | 'blobs'
  | 'blobName'
  | 'numberFormat';
type Switch =
  | 'json'
  | 'header'
  | 'lineEnds'
  | 'sandbox'
  | 'append'
  | 'dryRun'
  | 'compress'
  | 'overwrite'
  | 'yes'
  | 'clear'
  | 'undo'
  | 'deleteMissing'
  | 'allKinds'
  | 'andOthers'
  | 'print'
  | 'toSandbox'
  | 'toCloud';

/** As commander gives them. */
export interface Options extends Partial<Record<TextOption, string>>, Partial<Record<Switch, boolean>> {
  type?: string[];
  join?: string[];
  on?: string[];
  follow?: string[];
  outputFormat?: string[];
  /** For the commands that take --kind more than once. */
  kinds?: string[];
  pace?: Pace['mode'];
  ifExists?: UploadRequest['ifExists'];
  duplicates?: UploadRequest['duplicates'];
}

export const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export function badOption(name: string, detail: string): Failure {
  return new Failure({ code: 'badOption', option: flagOf(name), detail });
}

/** Validates with the same schema as the window, and blames the option by its name on the command line. */
export function parsed<Result>(
  schema: z.ZodType<Result>,
  fields: unknown,
  names: Record<string, string> | string = {},
): Result {
  const result = schema.safeParse(fields);
  if (result.success) return result.data;
  const {
    path: [field],
    message,
  } = result.error.issues[0]!;
  throw badOption(typeof names === 'string' ? names : (names[String(field)] ?? String(field)), message);
}

const given = <Fields extends object>(fields: Fields): Partial<Fields> =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;

const numberIn = (text: string | undefined): number | undefined =>
  text === undefined ? undefined : Number(text.replaceAll(/[,_]/g, '') || NaN);

export const zoneFrom = (zone: string | undefined): string | undefined =>
  parsed(newZoneSchema.optional(), zone, 'zone');

export function readingFrom(options: Options): Reading {
  const { format, encoding, delimiter, quotes, lineEnd, totalsRow, decimal, dateFormat, zone } = options;
  const { member, records, sheet, table, query, fromNamespace } = options;
  const fields = {
    format: format?.toLowerCase(),
    member,
    records,
    sheet,
    table,
    query,
    fromKinds: options.fromKinds?.split(','),
    fromNamespace,
    encoding,
    delimiter,
    quotes,
    lineEnd,
    totalsRow,
    decimal,
    dateFormat,
    zone: zoneFrom(zone),
    header: options.header === false ? false : undefined,
    headerRow: numberIn(options.headerRow),
    dataRow: numberIn(options.dataRow),
    columns: options.columns?.split(','),
  };
  return parsed(readingSchema, given(fields));
}

/** A shell has no easy way to write a line end or a tab, so these take `\n`, `\t` and `\\`. */
const unescaped = (text: string | undefined): string | undefined =>
  text?.replace(/\\([nrt\\])/g, (_, letter: string) => JSON.parse(`"\\${letter}"`) as string);

export function writingFrom(options: Options): Writing {
  const { template, prolog, epilog } = options;
  const fields = {
    ...options,
    format: options.format?.toLowerCase() ?? (template === undefined ? undefined : 'text'),
    header: options.header === false ? false : undefined,
    template: unescaped(template),
    prolog: unescaped(prolog),
    epilog: unescaped(epilog),
    lineEnds: options.lineEnds === false ? false : undefined,
  };
  return parsed(writingSchema, writingOf(fields as Writing));
}

export function typesFrom({ type = [] }: Options): [string, PropertyType][] {
  return type.map((wish) => {
    const equals = wish.lastIndexOf('=');
    if (equals < 1) throw badOption('type', say.expected.columnType);
    return [wish.slice(0, equals), parsed(z.enum(PROPERTY_TYPES), wish.slice(equals + 1).toLowerCase(), 'type')];
  });
}

const credentialsAt = (chosen: string | undefined): string | undefined =>
  chosen === undefined || chosen === 'metadata' ? chosen : path.resolve(chosen);

export function optionalTarget(options: Options): Target | undefined {
  const { sandbox, project, database, namespace, proxy, endpoint, credentials, impersonate } = options;
  const place = { database, namespace };
  if (options.connection !== undefined)
    return parsed(targetSchema, { ...connectionNamed(options.connection).target, ...given({ ...place, proxy }) });
  if (sandbox) return parsed(targetSchema, { type: 'sandbox', ...place });
  if (project === undefined) return undefined;
  const address = (options.emulator ?? process.env.DATASTORE_EMULATOR_HOST)
    ?.replace(/^http:\/\//, '')
    .replace(/^::1:/, '[::1]:');
  // An empty --emulator, as from an unset shell variable, must never mean the real service.
  if (address || options.emulator !== undefined) {
    return parsed(targetSchema, { type: 'emulator', project, address, proxy, ...place }, { address: 'emulator' });
  }
  const file = credentialsAt(credentials);
  return parsed(targetSchema, { type: 'cloud', project, credentials: file, impersonate, endpoint, proxy, ...place });
}

export function targetFrom(options: Options): Target {
  const target = optionalTarget(options);
  if (!target) throw new Failure({ code: 'noTarget' });
  return target;
}

function quantity(name: string, text: string, units: Record<string, number>, expected: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)(?:\/s)?$/.exec(text.toLowerCase()) ?? [];
  if (amount === undefined || !Object.hasOwn(units, unit)) throw badOption(name, expected);
  return Math.round(Number(amount) * units[unit]!);
}

const SIZES = { '': 1, b: 1, k: 1e3, kb: 1e3, m: 1e6, mb: 1e6, g: 1e9, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20 };
const TIMES = { '': 1000, ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };

export function paceFrom(options: Options, otherwise: Pace): Pace {
  const cap = (name: 'rate' | 'bandwidth' | 'dailyWrites'): number | undefined => {
    const text = options[name];
    if (text === undefined) return otherwise[name];
    if (text === 'none') return undefined;
    return name === 'bandwidth' ? quantity(name, text, SIZES, say.expected.size) : numberIn(text);
  };
  return parsed(
    paceSchema,
    given({
      mode: options.pace ?? otherwise.mode,
      rate: cap('rate'),
      bandwidth: cap('bandwidth'),
      dailyWrites: cap('dailyWrites'),
    }),
  );
}

export function maxWaitFrom({ maxWait }: Options): number {
  return quantity('maxWait', maxWait!, TIMES, say.expected.time);
}

export function maxRejectsFrom({ maxRejects }: Options): number | undefined {
  return parsed(z.int().nonnegative().optional(), numberIn(maxRejects), 'maxRejects');
}

export function pricesFrom({ prices }: Options): Prices {
  const saved = readSettings().prices;
  if (prices === undefined) return saved;
  const [read, write, remove = saved.delete] = prices.split(',').map(Number);
  return parsed(pricesSchema, { read, write, delete: remove }, 'prices');
}

/** A copy's destination is its source, but for what the options change. */
export function destinationFrom(source: Target, options: Options): Target {
  const { toSandbox, toCloud, toEmulator, toCredentials, toConnection: connection } = options;
  if (connection !== undefined)
    return targetFrom({ connection, database: options.toDatabase, namespace: options.toNamespace });
  const place = { database: options.toDatabase ?? source.database, namespace: options.toNamespace ?? source.namespace };
  const project = options.toProject ?? (source.type === 'sandbox' ? undefined : source.project);
  const names = { project: 'toProject', address: 'toEmulator', database: 'toDatabase', namespace: 'toNamespace' };
  if (toSandbox || (project === undefined && !toCloud && toEmulator === undefined))
    return parsed(targetSchema, { type: 'sandbox', ...place }, names);
  const address =
    toEmulator ??
    (source.type === 'emulator' ? source.address : undefined) ??
    (source.type === 'sandbox' ? process.env.DATASTORE_EMULATOR_HOST || undefined : undefined);
  if (address !== undefined && !toCloud)
    return parsed(targetSchema, { type: 'emulator', project, address, proxy: options.proxy, ...place }, names);
  return parsed(
    targetSchema,
    {
      ...(source.type === 'cloud' && source),
      type: 'cloud',
      project,
      proxy: options.proxy,
      ...place,
      ...given({ credentials: credentialsAt(toCredentials), impersonate: options.toImpersonate }),
    },
    names,
  );
}
