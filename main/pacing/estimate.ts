import {
  type Estimate,
  FREE_EACH_DAY,
  type LimitingFactor,
  type Line,
  type Pace,
  type Prices,
} from '../../common/pace.ts';
import type { Target } from '../../common/target.ts';
import { LIMITS } from '../datastore/limits.ts';
import { BATCH_BYTES, CONCURRENCY } from './capacity.ts';
import { CALL_OVERHEAD_BYTES } from './courier.ts';
import { type Schedule, schedule } from './schedule.ts';

/** What a job asks of the store, whatever its type. */
export interface Demand {
  readonly entities: number;
  readonly bytes: number;
  /** Everything sent, after any compression. */
  readonly sentBytes: number;
  /** How many calls each batch of entities takes. */
  readonly callsPerBatch: number;
  readonly operations: Estimate['operations'];
  readonly computerSeconds: number;
}

export interface Conditions {
  readonly target: Target;
  readonly pace: Pace;
  readonly line: Line;
  readonly prices: Prices;
  readonly writtenToday: number;
  readonly now: number;
}

/**
 * What a read-only probe cannot show: how many entities a second a store takes, and how long it works on a commit.
 * Each is the best case, then the worst. Google Cloud's are assumptions; the others were measured on two cores.
 */
const STORES: Record<Target['type'], { rates: [number, number]; commitMs: [number, number] }> = {
  sandbox: { rates: [90_000, 30_000], commitMs: [0, 0] },
  emulator: { rates: [40_000, 9000], commitMs: [5, 60] },
  cloud: { rates: [10_000, 2000], commitMs: [100, 800] },
};

/** A store reads about this many entities in the time that it writes one. */
const READS_PER_WRITE = 3;

/** How far the measured quantities may be off, best case and worst. */
const LINE_SLACK = [0.95, 1.15] as const;
const COMPUTER_SLACK = [0.9, 2.5] as const;
const CAP_SLACK = [1, 1.04] as const;

/** The caps count writes, and an index's parts and a counter's shards are writes beyond the input's entities. */
const pacedCount = ({ entities, operations }: Demand): number =>
  Math.max(entities, operations.write + operations.delete);

function play(demand: Demand, { target, pace, line, writtenToday, now }: Conditions, side: 0 | 1): Schedule {
  const entities = pacedCount(demand);
  const { bytes, callsPerBatch, computerSeconds } = demand;
  const store = STORES[target.type];
  const writes = demand.operations.write + demand.operations.delete > 0;
  const batches = Math.max(1, entities / LIMITS.keysPerCall, bytes / BATCH_BYTES.most);
  const sentBytes = demand.sentBytes + batches * callsPerBatch * CALL_OVERHEAD_BYTES;
  const callSeconds = (line.roundTripMs + store.commitMs[side]) / 1000;
  const bounds: [LimitingFactor, number][] = [
    ['computer', computerSeconds * COMPUTER_SLACK[side]],
    ['server', entities / (store.rates[side] * (writes ? 1 : READS_PER_WRITE))],
    ['latency', ((batches * callsPerBatch * callSeconds) / CONCURRENCY.most) * LINE_SLACK[side]],
    ['line', (sentBytes / (line.bytesPerSecond ?? Infinity)) * LINE_SLACK[side]],
    ['bandwidth', (sentBytes / (pace.bandwidth ?? Infinity)) * LINE_SLACK[side] ** side],
  ];
  const [by, seconds] = bounds.reduce((longest, each) => (each[1] > longest[1] ? each : longest));
  const ceiling = { by, rate: Math.max(entities, 1) / Math.max(seconds, 0.001) };
  const played = schedule(entities, {
    pace: writes ? pace : { ...pace, dailyWrites: undefined },
    now,
    sentOnRamp: 0,
    writtenToday,
    ceiling,
  });
  // The first and last calls overlap with nothing, and concurrency takes a few round trips to build up.
  const buildUp = Math.log2(Math.min(CONCURRENCY.most, Math.max(CONCURRENCY.first, batches)) / CONCURRENCY.first);
  const edges = (1 + callsPerBatch + (played.limitedBy === 'latency' ? buildUp : 0)) * callSeconds + side * 0.5;
  return { ...played, seconds: played.seconds * (played.limitedBy === 'daily' ? 1 : CAP_SLACK[side]) + edges };
}

export function estimate(demand: Demand, conditions: Conditions): Estimate {
  const best = play(demand, conditions, 0);
  const worst = play(demand, conditions, 1);
  const { pace, prices, writtenToday, target } = conditions;
  const days = Math.max(1, Math.ceil(pacedCount(demand) / (pace.dailyWrites ?? Infinity)));
  const charge = (operation: keyof Prices): number => {
    const used = operation === 'write' ? Math.min(writtenToday, FREE_EACH_DAY.write) : 0;
    return (
      (Math.max(0, demand.operations[operation] - days * FREE_EACH_DAY[operation] + used) * prices[operation]) / 100_000
    );
  };
  return {
    seconds: { low: best.seconds, high: worst.seconds },
    limitedBy: best.limitedBy,
    steps: best.steps,
    entities: demand.entities,
    bytes: demand.bytes,
    sentBytes: Math.round(demand.sentBytes),
    operations: demand.operations,
    dollars: charge('read') + charge('write') + charge('delete'),
    billed: target.type === 'cloud',
  };
}
