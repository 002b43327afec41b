import type { Line } from '../../common/pace.ts';
import type { Store } from '../datastore/store.ts';
import type { Courier } from './courier.ts';

/** Well under the 100 filters that a query may have. */
const PING_BYTES = 45_000;
const MOST_PINGS_AT_ONCE = 27;
const LONG_ENOUGH_MS = 500;

/** Times the line with a few reads that match nothing. Nothing is written. */
export async function probeLine(store: Store, courier: Courier, kind: string, withSpeed: boolean): Promise<Line> {
  const time = (pings: number, bytes: number): Promise<number> =>
    courier.call([], async (deadline) => {
      const startedAt = performance.now();
      await Promise.all(Array.from({ length: pings }, () => store.ping(kind, bytes, deadline + 60_000)));
      return performance.now() - startedAt;
    });
  let roundTripMs = await time(1, 0);
  if (!withSpeed) return { roundTripMs, bytesPerSecond: undefined };

  roundTripMs = Math.min(roundTripMs, await time(1, 0));
  for (let pings = 1; pings <= MOST_PINGS_AT_ONCE; pings *= 3) {
    const sendingMs = (await time(pings, PING_BYTES)) - roundTripMs;
    if (sendingMs < LONG_ENOUGH_MS) continue;
    // A server's first large request can be slow for its own reasons, so the finding is confirmed.
    const confirmedMs = Math.min(sendingMs, (await time(pings, PING_BYTES)) - roundTripMs);
    if (confirmedMs > LONG_ENOUGH_MS / 2)
      return { roundTripMs, bytesPerSecond: (1000 * pings * PING_BYTES) / confirmedMs };
  }
  return { roundTripMs, bytesPerSecond: undefined };
}
