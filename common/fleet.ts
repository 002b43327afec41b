import { z } from 'zod';
import { say } from './messages/index.ts';

function isRedisUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url || !/^rediss?:$/.test(url.protocol) || !url.hostname) return false;
  // A password with a bare / ? or # in it would otherwise be read, and shown, as part of the address.
  return /^(?:\/\d*)?$/.test(url.pathname + url.search + url.hash) && !/%(?![\da-f]{2})/i.test(text);
}

export const redisSchema = z.string().refine(isRedisUrl, { error: () => say.fleet.expectedUrl });

/** A Redis URL as it may be stored or shown. */
export function withoutPassword(redis: string): string {
  const url = new URL(redis);
  url.password = '';
  return url.href;
}

/** Why a worker does not take a job: what it has, and what the job needs. */
export interface Refusal {
  readonly worker: string;
  readonly over: 'version' | 'target';
  readonly has: string;
  readonly needs: string;
}

export interface WorkerFigures {
  readonly id: string;
  readonly name: string;
  /** Entities a second that it writes or, in a download, reads. */
  readonly rate: number;
  readonly refusal: Refusal | undefined;
}
