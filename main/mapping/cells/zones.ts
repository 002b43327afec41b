const DAY_SECONDS = 86_400;
const MAX_CACHED_DAYS = 200_000;

/** Takes wall-clock seconds to epoch seconds. Undefined for a time that the clocks skipped. */
export type Zone = (wallSeconds: number) => number | undefined;

/** How many seconds the zone's clocks were ahead of UTC at an instant. */
export function offsetsIn(timeZone: string): (seconds: number) => number {
  if (timeZone === 'UTC') return () => 0;
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  const offsetAt = (seconds: number): number => {
    const [, sign, hours = 0, minutes = 0, rest = 0] =
      /([-+−])(\d\d):(\d\d)(?::(\d\d))?$/.exec(format.format(seconds * 1000)) ?? [];
    return (sign === '+' ? 1 : -1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(rest));
  };

  // Asking Intl is slow, and the offset is the same all day on all but a few days.
  const byDay = new Map<number, number>();
  const offsetOnDay = (day: number): number => {
    if (byDay.size > MAX_CACHED_DAYS) byDay.clear();
    return byDay.getOrInsertComputed(day, () => offsetAt(day * DAY_SECONDS));
  };
  return (seconds) => {
    const day = Math.floor(seconds / DAY_SECONDS);
    const offset = offsetOnDay(day);
    return offset === offsetOnDay(day + 1) ? offset : offsetAt(seconds);
  };
}

/** A time that the clocks showed twice is taken as the first. */
export function zoneNamed(timeZone: string): Zone {
  if (timeZone === 'UTC') return (wallSeconds) => wallSeconds;
  const offsetAt = offsetsIn(timeZone);
  return (wallSeconds) => {
    const before = offsetAt(wallSeconds - DAY_SECONDS);
    const after = offsetAt(wallSeconds + DAY_SECONDS);
    if (before === after) return wallSeconds - before;
    const offset = [before, after].find((each) => offsetAt(wallSeconds - each) === each);
    return offset === undefined ? undefined : wallSeconds - offset;
  };
}
