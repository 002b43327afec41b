import { sortableKey } from './key-order.ts';
import type { Value } from './values.ts';
import { asBuffer } from './wire/reader.ts';

const hex64 = (bits: bigint): string => bits.toString(16).padStart(16, '0');
const fixedPoint = (value: bigint): string => hex64(value + 2n ** 63n);
/** Hex digits and then a mark below them all, so that a prefix sorts first. */
const bytes = (value: Uint8Array): string => `${asBuffer(value).toString('hex')}.`;

function floatingPoint(value: number): string {
  if (Number.isNaN(value)) return hex64(0n);
  const bits = new BigUint64Array(Float64Array.of(value || 0).buffer)[0]!;
  return hex64(value < 0 ? BigInt.asUintN(64, ~bits) : bits | (1n << 63n));
}

/**
 * ASCII that sorts as Datastore's indexes sort values: by type first, in the order of the leading digit. Undefined for
 * arrays and entities, which are indexed by what they hold.
 */
export function sortableValue({ type, value }: Value): string | undefined {
  switch (type) {
    case 'null':
      return '0';
    case 'integer':
      return `1${fixedPoint(BigInt(value))}`;
    case 'timestamp':
      return `1${fixedPoint(BigInt(value.seconds) * 1_000_000n + BigInt(Math.floor(value.nanos / 1000)))}`;
    case 'boolean':
      return `2${Number(value)}`;
    case 'blob':
      return `3${bytes(value)}`;
    case 'string':
      return `3${bytes(Buffer.from(value))}`;
    case 'double':
      return `4${floatingPoint(value)}`;
    case 'geo':
      return `5${floatingPoint(value.latitude)}${floatingPoint(value.longitude)}`;
    case 'key': {
      const { project, database, namespace } = value.partition;
      return `6${[project, database, namespace, sortableKey(value.path)].map((part) => bytes(Buffer.from(part))).join('')}`;
    }
    default:
      return undefined;
  }
}
