// A cell holds a date, a postcode or a price as a bare number. Only its format says which.

export type NumberFormat =
  | { readonly type: 'number'; readonly decimals: number }
  /** Each null is the place of a digit, as in 00000 or 000-00-0000. */
  | { readonly type: 'digits'; readonly mask: readonly (string | null)[] }
  | { readonly type: 'date'; readonly showsTime: boolean; readonly isUtc: boolean }
  | { readonly type: 'time' | 'duration' };

export const GENERAL: NumberFormat = { type: 'number', decimals: 0 };

/** What the built-in formats amount to (ECMA-376, part 1, 18.8.30). Those from 27 on are East Asian and Thai. */
const BUILT_IN: readonly (readonly [code: string, ids: readonly number[]])[] = [
  ['0.00', [2, 4, 7, 8, 39, 40, 43, 44]],
  ['y-m-d', [14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58, 71, 72, 73, 74, 81]],
  ['y-m-d h:m', [22, 77]],
  ['h:m', [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 55, 56, 75, 76, 78, 80]],
  ['[h]:m', [46, 79]],
];

export const builtInFormat = (id: number): NumberFormat =>
  formatOfCode(BUILT_IN.find(([, ids]) => ids.includes(id))?.[0] ?? '');

export function formatOfCode(code: string): NumberFormat {
  const all: string[] = code.match(/"[^"]*"|[\\_*].|\[[^\]]*\]|General|./gis) ?? [];
  const tokens = all.includes(';') ? all.slice(0, all.indexOf(';')) : all;
  const symbols = tokens.filter((token) => token.length === 1).join('');
  const shown = tokens.map((token) => (/^(?:[_*].|\[.+)$/s.test(token) ? '' : token.replace(/^\\|^"|"$/g, '')));

  if (tokens.some((token) => /^\[(?:h+|m+|s+)\]$/i.test(token))) return { type: 'duration' };
  // A unit may be written with no quotes, as in 0.0 m.
  if (/[ymdhs]/i.test(symbols) && !/[0#?]/.test(symbols.replace(/s[.,]0+/i, 's'))) {
    const showsTime = /[hs]/i.test(symbols);
    if (showsTime && !/[yd]/i.test(symbols)) return { type: 'time' };
    return { type: 'date', showsTime, isUtc: /(?:UTC|Z)$/.test(shown.join('')) };
  }
  if (/^[^#?.,%Ee@]*$/.test(symbols) && /0.*0/.test(symbols))
    return { type: 'digits', mask: tokens.map((token, at) => (token === '0' ? null : shown[at]!)) };
  // A percentage, or a number shown in thousands, has its point elsewhere than the value does.
  return {
    type: 'number',
    decimals: /[%Ee]|[0#],+(?![0#?,])/.test(symbols) ? 0 : (/\.(0+)/.exec(symbols)?.[1]!.length ?? 0),
  };
}

/** Excel shows, and LibreOffice saves, no more digits than this. */
export const SHOWN_DIGITS = 15;
/** A longer number that rounds to so few digits is the noise of binary arithmetic, as 0.1 + 0.2 is. */
const NOISELESS_DIGITS = 9;

export const significantDigits = (value: number): number => value.toExponential().replace(/e.*|\D/g, '').length;

/** The number as JSON. Its format can add zeros after the point, but never rounds it. */
export function numberText(stored: string, isComputed: boolean, decimals: number): string {
  let text = stored;
  // Whole digits are kept as they are: other programs than Excel write 64-bit integers so.
  if (!/^(?:0|-?[1-9]\d*)$/.test(stored)) {
    let value = Number(stored);
    if (stored.length > SHOWN_DIGITS) {
      const rounded = Number(value.toPrecision(SHOWN_DIGITS));
      if (Number.isFinite(rounded) && (isComputed || significantDigits(rounded) <= NOISELESS_DIGITS)) value = rounded;
    }
    // Written out, a long number that Excel has rounded would pass for an exact integer.
    text = Math.abs(value) < 10 ** SHOWN_DIGITS ? String(value) : value.toExponential();
  }
  if (decimals === 0 || text.includes('e')) return text;
  const [whole, fraction = ''] = text.split('.');
  return `${whole!}.${fraction.padEnd(decimals, '0')}`;
}

export function maskedDigits(digits: string, mask: readonly (string | null)[]): string {
  const places = mask.filter((each) => each === null).length;
  const padded = digits.padStart(places, '0');
  let [from, to] = [0, padded.length - places];
  return mask.map((each) => each ?? padded.slice(from, (from = ++to))).join('');
}
