/** Asked at every commit, and slow to work out. */
let known = { from: 0, until: 0 };

/** When Google's daily quotas next reset: midnight, Pacific time. It also serves as the name of the current day. */
export function nextQuotaReset(now: number): number {
  if (now < known.from || now >= known.until) {
    const pacific = Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO('America/Los_Angeles');
    known = { from: now, until: pacific.add({ days: 1 }).startOfDay().epochMilliseconds };
  }
  return known.until;
}
