/** A 64-bit integer: a number where that is exact, else a bigint. One form per value, so `===` compares them. */
export type Int64 = number | bigint;

export function toInt64(value: bigint): Int64 {
  const approximate = Number(value);
  return Number.isSafeInteger(approximate) ? approximate : value;
}

/** Reads decimal digits with an optional sign; undefined if they do not fit in 64 bits. */
export function int64FromDigits(digits: string): Int64 | undefined {
  if (digits.length <= 15) return Number(digits);
  if (digits.length > 20) return undefined;
  const value = BigInt(digits);
  return BigInt.asIntN(64, value) === value ? toInt64(value) : undefined;
}
