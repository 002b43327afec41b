/** Google's 500/50/5 rule: begin at 500 writes a second, and add half every five minutes. */
const FIRST_RATE = 500;
const GROWTH = 1.5;
const STEP_SECONDS = 300;

/** The ramp is climbed by writing, not by waiting: a job that was held back has not warmed the service up. */
export interface RampState {
  readonly sent: number;
  readonly lastSendAt: number;
}

export const COLD_RAMP: RampState = { sent: 0, lastSendAt: 0 };

export interface RampStep {
  readonly rate: number;
  /** How many more entities go at this rate. */
  readonly entities: number;
}

export function* rampSteps(sent: number): Generator<RampStep, never> {
  let behind = sent;
  for (let exact = FIRST_RATE; ; exact *= GROWTH) {
    const rate = Math.round(exact);
    if (behind < rate * STEP_SECONDS) yield { rate, entities: rate * STEP_SECONDS - behind };
    behind = Math.max(0, behind - rate * STEP_SECONDS);
  }
}

/** After a whole step without writes, the ramp begins again. */
export function sentOnRamp({ sent, lastSendAt }: RampState, now: number): number {
  return now - lastSendAt > STEP_SECONDS * 1000 ? 0 : sent;
}
