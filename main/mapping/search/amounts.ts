import { int64FromDigits } from '../../../common/int64.ts';
import { makeValue, type Value } from '../../datastore/values.ts';

/** A number in decimal digits. Sums of them are exact, so 0.1 + 0.2 is 0.3 and taking a share back leaves nothing. */
export type Amount = string;

function parse(amount: string): { digits: bigint; places: number } {
  const [, whole, fraction = '', exponent = '0'] = /^(-?\d+)(?:\.(\d+))?(?:e([-+]\d+))?$/.exec(amount)!;
  return { digits: BigInt(whole + fraction), places: fraction.length - Number(exponent) };
}

export function plus(a: Amount, b: Amount): Amount {
  const terms = [parse(a), parse(b)];
  const places = Math.max(0, ...terms.map((term) => term.places));
  const sum = terms.reduce((total, term) => total + term.digits * 10n ** BigInt(places - term.places), 0n);
  const digits = String(sum < 0 ? -sum : sum).padStart(places + 1, '0');
  const point = digits.length - places;
  const fraction = digits.slice(point).replace(/0+$/, '');
  return `${sum < 0 ? '-' : ''}${digits.slice(0, point)}${fraction && '.'}${fraction}`;
}

export const negated = (amount: Amount): Amount =>
  amount.startsWith('-') ? amount.slice(1) : amount === '0' ? amount : `-${amount}`;

/** Anything but a finite number is nothing, as in Datastore's own SUM. */
export function amountOf(value: Value | undefined): Amount {
  if (value?.type === 'integer') return String(value.value);
  return value?.type === 'double' && Number.isFinite(value.value) ? plus(String(value.value), '0') : '0';
}

/** An integer wherever one will do. */
export function valueOfAmount(amount: Amount): Value {
  const whole = amount.includes('.') ? undefined : int64FromDigits(amount);
  return whole === undefined ? makeValue('double', Number(amount), false) : makeValue('integer', whole, false);
}
