/** When Google's daily quotas next reset: midnight, Pacific time. It also serves as the name of the current day. */
export function nextQuotaReset(now: number): number {
  const pacific = Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO('America/Los_Angeles');
  return pacific.add({ days: 1 }).startOfDay().epochMilliseconds;
}
