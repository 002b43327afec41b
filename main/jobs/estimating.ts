import type { Estimate } from '../../common/pace.ts';
import { type Conditions, type Demand, estimate } from '../pacing/estimate.ts';
import { Ledger } from './ledger.ts';

/** The estimate for a job that starts now, after whatever has been written today. */
export function estimateNow(demand: Demand, conditions: Omit<Conditions, 'writtenToday' | 'now'>): Estimate {
  using ledger = new Ledger(conditions.target);
  return estimate(demand, { ...conditions, writtenToday: ledger.writtenToday(), now: Date.now() });
}
