import type { Estimate, LimitingFactor, Pace } from '../../common/pace.ts';
import { nextQuotaReset } from './quota-day.ts';
import { rampSteps } from './ramp.ts';

const MAX_STEPS = 60;

export interface Circumstances {
  readonly pace: Pace;
  readonly now: number;
  readonly sentOnRamp: number;
  readonly writtenToday: number;
  /** The most entities a second that anything but the pace allows, and what that is. */
  readonly ceiling: { readonly rate: number; readonly by: LimitingFactor };
}

export interface Schedule {
  readonly seconds: number;
  readonly limitedBy: LimitingFactor;
  readonly steps: Estimate['steps'];
}

/** Plays the writing of `entities` through the ramp and the caps, as the throttle would allow it. */
export function schedule(entities: number, { pace, now, sentOnRamp, writtenToday, ceiling }: Circumstances): Schedule {
  const steps: { second: number; rate: number }[] = [];
  const secondsBy = new Map<LimitingFactor, number>([[ceiling.by, 0]]);
  let seconds = 0;
  const spend = (by: LimitingFactor, rate: number, duration: number): void => {
    if (steps.at(-1)?.rate !== rate && steps.length < MAX_STEPS) steps.push({ second: seconds, rate });
    secondsBy.set(by, (secondsBy.get(by) ?? 0) + duration);
    seconds += duration;
  };

  const daily = pace.dailyWrites ?? Infinity;
  let allowed = daily - writtenToday;
  let resetAt = nextQuotaReset(now);
  let sent = sentOnRamp;
  for (let left = entities; left > 0;) {
    if (allowed <= 0) {
      // Whole days at the cap are all alike, and there could be millions of them.
      const wholeDays = steps.length < MAX_STEPS ? 0 : Math.ceil(left / daily) - 1;
      const wait = Math.max(0, (resetAt - now) / 1000 - seconds) + wholeDays * 86_400;
      if (wait > 0) spend('daily', 0, wait);
      left -= wholeDays * daily;
      resetAt = nextQuotaReset(now + seconds * 1000);
      allowed = daily;
      if (wait > 0) sent = 0;
    }
    const step = pace.mode === 'safe' ? rampSteps(sent).next().value : { rate: Infinity, entities: Infinity };
    const limits = [ceiling, { by: 'rate', rate: pace.rate ?? Infinity }, { by: 'ramp', rate: step.rate }] as const;
    const { by, rate } = limits.reduce((lowest, each) => (each.rate < lowest.rate ? each : lowest));
    const stretch = Math.min(left, allowed, step.entities);
    spend(by, rate, stretch / rate);
    left -= stretch;
    allowed -= stretch;
    sent += stretch;
  }
  const [limitedBy] = [...secondsBy].reduce((longest, each) => (each[1] > longest[1] ? each : longest));
  return { seconds, limitedBy, steps };
}
