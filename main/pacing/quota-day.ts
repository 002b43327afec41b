const HOUR_MS = 3_600_000;

let pacific: Intl.DateTimeFormat | undefined;
let known = { from: 0, until: 0 };

function isPacificMidnight(time: number): boolean {
  pacific ??= new Intl.DateTimeFormat('en-US', { timeZone: 'America/Los_Angeles', hour: 'numeric', hourCycle: 'h23' });
  return Number(pacific.format(time)) === 0;
}

/** When Google's daily quotas next reset: midnight, Pacific time. It also serves as the name of the current day. */
export function nextQuotaReset(now: number): number {
  if (now < known.from || now >= known.until) {
    let until = (Math.floor(now / HOUR_MS) + 1) * HOUR_MS;
    while (!isPacificMidnight(until)) until += HOUR_MS;
    known = { from: now, until };
  }
  return known.until;
}
