import { COLD_RAMP } from './ramp.ts';
import { Courier } from './courier.ts';
import { Throttle } from './throttle.ts';
import type { Store } from '../datastore/store.ts';

/** Long enough to ride out a blip, short enough that a mistyped address is reported while the user is watching. */
const MAX_WAIT_MS = 4000;

/** A courier for the reads that someone is waiting on, outside any job. */
export function quickCourier(store: Store, signal: AbortSignal = new AbortController().signal): Courier {
  return new Courier({
    store,
    signal,
    maxWaitMs: MAX_WAIT_MS,
    throttle: new Throttle({ mode: 'fast' }, COLD_RAMP, () => 0),
  });
}
