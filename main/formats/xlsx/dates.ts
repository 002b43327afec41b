import type { NumberFormat } from './number-formats.ts';

/** How a workbook counts days. Excel's usual count has a 29 February 1900, and LibreOffice's does not. */
export type Epoch = 'excel' | 'libreoffice' | '1904';

const DAY = 86_400_000;
const DAY_ZERO = Date.UTC(1899, 11, 30);
const DAY_ZERO_OF_1904 = Date.UTC(1904, 0, 1);
const FIRST_TIME = Date.parse('0001-01-01T00:00Z');
const END_OF_TIME = Date.UTC(10_000, 0, 1);
/** 1 March 1900, from which Excel and LibreOffice agree. */
const FIRST_SOUND_DAY = 61;

const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');

function clockText(millis: number): string {
  const fraction = millis % 1000 === 0 ? '' : `.${String(millis % 1000).padStart(3, '0')}`;
  return `${twoDigits(millis / 3_600_000)}:${twoDigits((millis / 60_000) % 60)}:${twoDigits((millis / 1000) % 60)}${fraction}`;
}

function dayText(day: number, epoch: Epoch): string | undefined {
  if (epoch === 'excel' && day >= 0 && day < FIRST_SOUND_DAY)
    return day <= 31 ? `1900-01-${twoDigits(day)}` : `1900-02-${twoDigits(day - 31)}`;
  const time = (epoch === '1904' ? DAY_ZERO_OF_1904 : DAY_ZERO) + day * DAY;
  return time >= FIRST_TIME && time < END_OF_TIME ? new Date(time).toISOString().slice(0, 10) : undefined;
}

/** ISO 8601, to the millisecond, with whatever the format hides. Undefined for a number that is no date. */
export function dateText(serial: number, format: NumberFormat, epoch: Epoch): string | undefined {
  const millis = Math.round(serial * DAY);
  if (!Number.isSafeInteger(millis)) return undefined;
  if (format.type === 'duration' || (format.type === 'time' && serial < 2))
    return (millis < 0 ? '-' : '') + clockText(Math.abs(millis));
  const day = Math.floor(millis / DAY);
  const date = dayText(day, epoch);
  const { showsTime, isUtc } = format.type === 'date' ? format : { showsTime: true, isUtc: false };
  if (date === undefined || (!showsTime && !isUtc && millis === day * DAY)) return date;
  return `${date}T${clockText(millis - day * DAY)}${isUtc ? 'Z' : ''}`;
}

/** The number for a time in UTC, if every spreadsheet would keep it exactly. */
export function serialOf(text: string): number | undefined {
  if (!/^(?:19|2[01])\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z$/.test(text)) return undefined;
  const serial = (Date.parse(text) - DAY_ZERO) / DAY;
  return serial >= FIRST_SOUND_DAY ? serial : undefined;
}
