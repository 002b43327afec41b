import { isIP } from 'node:net';
import tls from 'node:tls';
import { Redis, type RedisOptions } from 'ioredis';
import { withoutPassword } from '../../../common/fleet.ts';
import { Failure } from '../../../common/problems.ts';

const CONNECT_TIMEOUT_MS = 5000;
/** A connection that owes an answer for this long is lost. */
export const SILENCE_MS = 25_000;

function optionsOf(redis: string): RedisOptions {
  const { protocol, hostname, port, username, password, pathname } = new URL(redis);
  const host = hostname.replace(/^\[|\]$/g, '');
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: decodeURIComponent(username),
    password: decodeURIComponent(password) || process.env.LONGSHORE_REDIS_PASSWORD || '',
    ...(protocol === 'rediss:' && {
      tls: {
        ca: [...tls.getCACertificates('default'), ...tls.getCACertificates('system')],
        ...(!isIP(host) && { servername: host }),
      },
    }),
    protocol: 2,
    connectTimeout: CONNECT_TIMEOUT_MS,
    keepAlive: 10_000,
    maxRetriesPerRequest: null,
  };
}

/** Whether waiting would not help: Redis has answered with an error, or its certificate is not trusted. */
export function isRefusal({ name, message }: Error): boolean {
  return (name === 'ReplyError' && !/^(?:LOADING|READONLY)/.test(message)) || /certificate|SSL/i.test(message);
}

/** Only the message is kept, since ioredis puts the failed command, password and all, on its errors. */
export function failureOf(redis: string, error: Error, otherwise: 'redisUnreachable' | 'redisLost'): Failure {
  const { password } = optionsOf(redis);
  const said = error.message || (error as NodeJS.ErrnoException).code || error.name;
  return new Failure({
    code: isRefusal(error) ? 'redisRefused' : otherwise,
    redis: withoutPassword(redis),
    detail: password ? said.replaceAll(password, '…') : said,
  });
}

/** Tries once. Afterwards a client that `reconnects` holds its commands through any outage, and another fails them. */
export async function connectRedis(redis: string, reconnects: boolean): Promise<Redis> {
  let wasReady = false;
  const client = new Redis({
    ...optionsOf(redis),
    // A connection can die without a word, and the system would take many minutes to notice.
    socketTimeout: reconnects ? SILENCE_MS : undefined,
    retryStrategy: (tries) => (wasReady && reconnects ? Math.min(100 * tries, 1000) : null),
  });
  const ready = Promise.withResolvers<void>();
  const timer = setTimeout(() => ready.reject(new Error('ETIMEDOUT')), CONNECT_TIMEOUT_MS);
  client.on('error', ready.reject).once('ready', ready.resolve);
  client.once('end', () => ready.reject(new Error('ECONNRESET')));
  try {
    await ready.promise;
    wasReady = true;
    return client;
  } catch (error) {
    client.disconnect();
    throw failureOf(redis, error as Error, 'redisUnreachable');
  } finally {
    clearTimeout(timer);
  }
}

/** In epoch milliseconds. */
export async function redisTime(client: Redis): Promise<number> {
  const [seconds, microseconds] = await client.time();
  return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
}
