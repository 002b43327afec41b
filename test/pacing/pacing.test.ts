import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { DEFAULT_PRICES, type Pace } from '../../common/pace.ts';
import { StoreError } from '../../main/datastore/store.ts';
import { countBytes, countRows, type Outgoing } from '../../main/pacing/batches.ts';
import { Courier } from '../../main/pacing/courier.ts';
import { estimate } from '../../main/pacing/estimate.ts';
import { nextQuotaReset } from '../../main/pacing/quota-day.ts';
import { COLD_RAMP } from '../../main/pacing/ramp.ts';
import { schedule } from '../../main/pacing/schedule.ts';
import { Sender } from '../../main/pacing/sender.ts';
import { Throttle } from '../../main/pacing/throttle.ts';

const NOON_PACIFIC = Date.parse('2027-03-13T20:00:00Z');

beforeEach(() => void vi.useFakeTimers({ now: NOON_PACIFIC, loopLimit: 1e7 }));
afterEach(() => void vi.useRealTimers());

interface Commit {
  at: number;
  rows: number;
  bytes: number;
  deadline: number;
}

/** The real sender on a virtual clock. `serve` says how long a commit takes, or throws. */
function sending(
  rows: number,
  pace: Pace,
  { rowBytes = 100, serve = (_: Commit, _inFlight: number) => 50, ramp = COLD_RAMP } = {},
) {
  const commits: Commit[] = [];
  const days = new Map<number, number>();
  const writtenToday = () => days.get(nextQuotaReset(Date.now())) ?? 0;
  const stop = new AbortController();
  const throttle = new Throttle(pace, ramp, writtenToday);
  const courier = new Courier({ store: { compressing: false }, throttle, signal: stop.signal, maxWaitMs: Infinity });
  const state = { written: 0, inFlight: 0, endedAt: 0 };
  const sender = new Sender<Outgoing>(
    courier,
    {
      async write(parts, deadline) {
        const commit = { at: Date.now(), rows: countRows(parts), bytes: countBytes(parts), deadline };
        commits.push(commit);
        days.set(nextQuotaReset(commit.at), writtenToday() + commit.rows);
        const takesMs = serve(commit, state.inFlight);
        state.inFlight++;
        await new Promise((resolve) => setTimeout(resolve, Math.min(takesMs, deadline - commit.at)));
        state.inFlight--;
        if (commit.at + takesMs > deadline) throw new StoreError('DEADLINE_EXCEEDED', 'too late');
        state.written += commit.rows;
        state.endedAt = Date.now();
      },
      refuse: () => Promise.reject(new Error('nothing is refused here')),
    },
    (error) => stop.abort(error),
  );
  const writes = {
    bytes: new Uint8Array(1000 * rowBytes),
    ends: Uint32Array.from({ length: 1000 }, (_, row) => (row + 1) * rowBytes),
  };
  for (let left = rows; left > 0; left -= 1000)
    sender.add({ writes, groups: undefined }, [...Array.from({ length: Math.min(left, 1000) }).keys()]);
  sender.end();
  const running = sender.run();
  const finish = async () => {
    await vi.runAllTimersAsync();
    await running;
    expect(state.written).toBe(rows);
    return (state.endedAt - NOON_PACIFIC) / 1000;
  };
  return { commits, days, throttle, courier, finish };
}

function busiestSecond(commits: Commit[], measure: 'rows' | 'bytes') {
  let busiest = 0;
  for (let first = 0, last = 0, sum = 0; last < commits.length; last++) {
    sum += commits[last]![measure];
    while (commits[first]!.at <= commits[last]!.at - 1000) sum -= commits[first++]![measure];
    busiest = Math.max(busiest, sum);
  }
  return busiest;
}

const between = (commits: Commit[], from: number, to: number) =>
  commits.filter(({ at }) => at >= NOON_PACIFIC + from * 1000 && at < NOON_PACIFIC + to * 1000);

describe('caps', () => {
  test('no second exceeds a cap, and the tightest is nearly reached', async () => {
    await fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 3000 }),
        fc.integer({ min: 20_000, max: 500_000 }),
        fc.integer({ min: 20, max: 900 }),
        fc.integer({ min: 1, max: 400 }),
        async (rate, bandwidth, rowBytes, latency) => {
          vi.setSystemTime(NOON_PACIFIC);
          const rows = Math.ceil(20 * Math.min(rate, bandwidth / rowBytes));
          const { commits, finish } = sending(
            rows,
            { mode: 'fast', rate, bandwidth },
            { rowBytes, serve: () => latency },
          );
          expect(await finish()).toBeLessThan(26);
          expect(busiestSecond(commits, 'rows')).toBeLessThanOrEqual(rate);
          expect(busiestSecond(commits, 'bytes')).toBeLessThanOrEqual(bandwidth);
        },
      ),
      { numRuns: 40 },
    );
  });

  test('a change takes effect while the job runs', async () => {
    const { commits, throttle, finish } = sending(12_000, { mode: 'fast', rate: 1000 });
    setTimeout(() => (throttle.pace = { mode: 'fast', rate: 100 }), 10_000);
    expect(await finish()).toBeCloseTo(31, -0.6);
    expect(busiestSecond(between(commits, 10.001, 99), 'rows')).toBe(100);
  });

  test('a day at its cap waits for midnight Pacific time, through a change of the clocks', async () => {
    const { commits, days, finish } = sending(2500, { mode: 'fast', dailyWrites: 1000 });
    await finish();
    expect([...days.values()]).toEqual([1000, 1000, 500]);
    expect([...new Set(commits.map(({ at }) => new Date(at).toISOString().slice(0, 16)))]).toEqual([
      '2027-03-13T20:00',
      '2027-03-14T08:00',
      '2027-03-15T07:00',
    ]);
  });
});

describe('the ramp', () => {
  test('is 500 a second, and half as much again every five minutes', async () => {
    const { commits, finish } = sending(1_204_329, { mode: 'safe' });
    const seconds = await finish();
    expect([0, 300, 600, 900].map((from) => busiestSecond(between(commits, from + 10, from + 299), 'rows'))).toEqual([
      500, 750, 1125, 1688,
    ]);
    const planned = schedule(1_204_329, {
      pace: { mode: 'safe' },
      now: NOON_PACIFIC,
      sentOnRamp: 0,
      writtenToday: 0,
      ceiling: { by: 'server', rate: 1e5 },
    });
    expect(seconds / planned.seconds).toBeCloseTo(1, 1);
  });

  test.each([
    [60, 1125],
    [301, 500],
  ])('after a pause of %i seconds it is at %i', async (pause, rate) => {
    const { commits, finish } = sending(
      5000,
      { mode: 'safe' },
      { ramp: { sent: 400_000, lastSendAt: NOON_PACIFIC - pause * 1000 } },
    );
    await finish();
    expect(busiestSecond(commits, 'rows')).toBe(rate);
  });
});

describe('the fast pace', () => {
  test('fills a long line with commits', async () => {
    expect(await sending(200_000, { mode: 'fast' }, { serve: () => 300 }).finish()).toBeLessThan(6);
  });

  test('does not take a server that is always slow for a queue', async () => {
    const serve = ({ at }: Commit) => (at === NOON_PACIFIC ? 30 : 3000);
    expect(await sending(500_000, { mode: 'fast' }, { serve }).finish()).toBeLessThan(180);
  });

  test.each([8000, 60_000])('fills a line of %i bytes a second, without deadlines running out', async (speed) => {
    let freeAt = 0;
    const serve = ({ at, bytes }: Commit) => (freeAt = Math.max(freeAt, at) + (1000 * bytes) / speed) - at + 300;
    const { courier, finish } = sending(speed, { mode: 'fast' }, { rowBytes: 300, serve });
    expect(await finish()).toBeLessThan(300 * 1.15);
    expect(courier.retries).toBeLessThan(speed < 20_000 ? 5 : 1);
  });

  test('settles at what a server that pushes back will take', async () => {
    const serve = (_: Commit, inFlight: number) => {
      if (inFlight >= 6) throw new StoreError('RESOURCE_EXHAUSTED', 'Please retry with exponential backoff');
      return 200;
    };
    const { commits, courier, finish } = sending(500_000, { mode: 'fast' }, { serve });
    expect(await finish()).toBeLessThan((2 * 500_000) / (6 * 500 * 5));
    expect(courier.retries).toBeLessThan(commits.length / 5);
  });

  test('backs off from a dead network, and goes on when it is back', async () => {
    const serve = ({ at }: Commit) => {
      if (at < NOON_PACIFIC + 600_000) throw new StoreError('UNAVAILABLE', 'No connection established', true);
      return 50;
    };
    const { commits, finish } = sending(5000, { mode: 'fast' }, { serve });
    expect(await finish()).toBeLessThan(620);
    expect(between(commits, 60, 600).length).toBeLessThan(400);
  });
});

describe('the estimate', () => {
  const demand = {
    entities: 1_204_329,
    bytes: 361e6,
    sentBytes: 118e6,
    callsPerBatch: 1,
    operations: { read: 0, write: 1_204_329, delete: 0 },
    computerSeconds: 8,
  };
  const conditions = {
    target: { type: 'cloud', project: 'p', database: '', namespace: '' },
    prices: DEFAULT_PRICES,
    writtenToday: 0,
    now: NOON_PACIFIC,
  } as const;

  test.each<[string, Pace, number | undefined, number]>([
    ['ramp', { mode: 'safe' }, undefined, 1191],
    ['rate', { mode: 'safe', rate: 100 }, undefined, 12_043],
    ['line', { mode: 'fast' }, 60_000, 1870],
    ['bandwidth', { mode: 'fast', bandwidth: 10_000 }, 60_000, 11_830],
    ['daily', { mode: 'safe', dailyWrites: 20_000 }, undefined, 59.46 * 86_400],
  ])('names the %s', (limitedBy, pace, bytesPerSecond, seconds) => {
    const result = estimate(demand, { ...conditions, pace, line: { roundTripMs: 40, bytesPerSecond } });
    expect(result.limitedBy).toBe(limitedBy);
    expect(result.seconds.low / seconds).toBeCloseTo(1, 2);
  });

  test("charges for what is past each day's free quota", () => {
    const dollars = (pace: Pace) => estimate(demand, { ...conditions, pace, line: { roundTripMs: 40 } }).dollars;
    expect(dollars({ mode: 'safe' })).toBeCloseTo(1.066, 3);
    expect(dollars({ mode: 'safe', dailyWrites: 20_000 })).toBe(0);
  });
});

test.each([
  ['2027-03-14T07:59:59.999Z', '2027-03-14T08:00:00Z'],
  ['2027-03-14T08:00:00Z', '2027-03-15T07:00:00Z'],
  ['2027-11-07T07:00:00Z', '2027-11-08T08:00:00Z'],
])('at %s the quota next resets at %s, however long the day', (now, reset) => {
  expect(nextQuotaReset(Date.parse(now))).toBe(Date.parse(reset));
});
