import { readFile } from 'node:fs/promises';
import type { ConnectionOptions } from 'node:tls';
import { Failure } from '../../../common/problems.ts';
import { isLoopback } from '../../../common/target.ts';

const PORTS = { mysql: 3306, postgres: 5432 };
const TLS_MODES = ['disable', 'require', 'verify-ca', 'verify-full'] as const;

/** MySQL's own names for what PostgreSQL's URLs say. Either is taken for both. */
const ALIASES = new Map([
  ['ssl-mode', 'sslmode'],
  ['ssl-ca', 'sslrootcert'],
  ['ssl-cert', 'sslcert'],
  ['ssl-key', 'sslkey'],
  ['host', 'socket'],
]);
const MODE_ALIASES = new Map([
  ['disabled', 'disable'],
  ['required', 'require'],
  ['verify-identity', 'verify-full'],
]);
const SETTINGS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'socket', 'user'];

/** People paste passwords unescaped, so one runs to the last @ before the first setting, whatever it holds. */
const QUERY = new RegExp(`\\?(?=(?:${[...SETTINGS, ...ALIASES.keys(), 'password'].join('|')})=)`);
const PARTS =
  /^(mysql|mariadb|postgres(?:ql)?):\/\/(?:([^:]*)(?::(.*))?@)?([\w.-]*|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:\/([^?@]*))?(?:\?([^@]*))?$/is;

export interface Address {
  /** The URL with no password: the only form that is stored or shown. */
  readonly url: string;
  readonly system: keyof typeof PORTS;
  readonly host: string;
  readonly port: number;
  readonly socket: string | undefined;
  /** No network lies between Longshore and the server. */
  readonly isLocal: boolean;
  readonly user: string | undefined;
  readonly database: string | undefined;
  readonly tls: (typeof TLS_MODES)[number];
  readonly settings: ReadonlyMap<string, string>;
}

function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    // A percent sign that escapes nothing is itself.
    return text;
  }
}

/** Its failures quote nothing of the URL, since any part of a mistyped one may be the password. */
export function parseUrl(given: string): { address: Address; password: string | undefined } {
  const cut = given.search(QUERY);
  const parts = PARTS.exec(cut < 0 ? given : given.slice(0, cut));
  if (!parts) throw new Failure({ code: 'badDatabaseUrl' });
  const [, scheme, user, password, host, port, database, otherQuery] = parts;
  const pairs = [otherQuery, cut < 0 ? '' : given.slice(cut + 1)].flatMap((query) => (query ? query.split('&') : []));
  const settings = new Map(
    pairs.map((pair) => {
      const [name, ...value] = pair.split('=');
      return [ALIASES.get(name!) ?? name!, unescaped(value.join('='))];
    }),
  );
  const secret = settings.get('password') ?? (password && unescaped(password));
  settings.delete('password');

  const system = /^m/i.test(scheme!) ? 'mysql' : 'postgres';
  const socket = settings.get('socket');
  const isLocal = socket !== undefined || isLoopback(`${host || 'localhost'}:0`);
  const mode = settings.get('sslmode')?.toLowerCase().replace('_', '-') ?? (isLocal ? 'disable' : 'verify-full');
  const tls = TLS_MODES.find((each) => each === (MODE_ALIASES.get(mode) ?? mode));
  if (!tls || settings.keys().some((name) => !SETTINGS.includes(name)) || socket?.startsWith('/') === false)
    throw new Failure({ code: 'badDatabaseSetting', settings: SETTINGS, modes: TLS_MODES });
  if ((system === 'mysql' && !database) || Number(port) > 65_535) throw new Failure({ code: 'badDatabaseUrl' });

  const query = pairs.filter((pair) => !pair.startsWith('password=')).join('&');
  const address: Address = {
    url: `${scheme!.toLowerCase()}://${user ? `${user}@` : ''}${host}${port ? `:${port}` : ''}/${database ?? ''}${query && `?${query}`}`,
    system,
    host: host!.replace(/[[\]]/g, '') || 'localhost',
    port: port ? Number(port) : PORTS[system],
    socket,
    isLocal,
    user: settings.get('user') ?? (user ? unescaped(user) : undefined),
    database: database ? unescaped(database) : undefined,
    tls,
    settings,
  };
  return { address, password: secret || undefined };
}

type Certificates = Pick<ConnectionOptions, 'rejectUnauthorized'> & Record<'ca' | 'cert' | 'key', Buffer | undefined>;

/** Undefined for a connection in the clear. */
export async function tlsFor({ tls, settings }: Address): Promise<Certificates | undefined> {
  if (tls === 'disable') return undefined;
  const [ca, cert, key] = await Promise.all(
    ['sslrootcert', 'sslcert', 'sslkey'].map(async (name) => {
      const file = settings.get(name);
      if (file === undefined) return undefined;
      return readFile(file).catch((error: Error) => {
        throw new Failure({ code: 'fileUnreadable', file, detail: error.message });
      });
    }),
  );
  return { ca, cert, key, rejectUnauthorized: tls !== 'require' || ca !== undefined };
}
