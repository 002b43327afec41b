import { hash } from 'node:crypto';
import type { Field } from '../../../common/derived.ts';
import { DEFAULT_SHARDS } from '../../../common/derived-rules.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { exceedsBytes } from '../../datastore/limits.ts';
import { shorten, valueText } from '../../datastore/show.ts';
import type { Entity } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { type Amount, amountOf, negated, plus } from './amounts.ts';
import { valuesAt } from './fields.ts';
import { fieldNamed } from './indexes.ts';

/** A group is part of a key's name, which holds 1,500 bytes. */
const GROUP_BYTES = 1400;
const SHORTENED_GROUP_LENGTH = 400;

/** A counter's rule, with its columns found in the entity. It survives JSON. */
export interface Counter {
  readonly kind: string;
  readonly shards: number;
  /** The kind whose entities are counted. */
  readonly of: string;
  readonly by: Field | undefined;
  readonly sum: Field | undefined;
  /** Every entity counts in full, whatever it replaces and even if it is not written. */
  readonly afresh?: boolean;
}

/** What one row of a unit adds to one group. It is due if the row is written, or has nothing to write. */
export type Share = readonly [row: number, counter: number, group: string, amount: Amount];

export function countersOf(mapping: Mapping): Counter[] {
  const find = (name: string | undefined): Field | undefined => name && fieldNamed(mapping, name);
  return (mapping.counters ?? []).map(({ kind, by, sum, shards = DEFAULT_SHARDS }) => ({
    kind,
    shards,
    of: mapping.kind,
    by: find(by),
    sum: find(sum),
  }));
}

const fitted = (group: string): string =>
  exceedsBytes(group, GROUP_BYTES) ? shorten(group, SHORTENED_GROUP_LENGTH) + hash('md5', group) : group;

/** An entity counts in the group of each element of a list, and in the empty group if it has no value. */
function amountsOf(entity: Entity | undefined, { of, by, sum }: Counter): [string, Amount][] {
  if (entity?.key!.path.at(-1)!.kind !== of) return [];
  const amount = sum === undefined ? '1' : valuesAt(entity, sum).map(amountOf).reduce(plus, '0');
  const values = by === undefined ? [] : valuesAt(entity, by).filter(({ type }) => type !== 'null');
  const groups = values.length === 0 ? [''] : [...new Set(values.map((value) => fitted(valueText(value))))];
  return groups.map((group) => [group, amount]);
}

export function sharesOf(
  counters: readonly Counter[],
  row: number,
  before: Uint8Array | undefined,
  after: Uint8Array | undefined,
): Share[] {
  const [old, now] = [before, after].map((entity) => entity && decodeEntity(entity));
  return counters.flatMap((counter, at) => {
    const difference = new Map(amountsOf(now, counter));
    for (const [group, amount] of counter.afresh ? [] : amountsOf(old, counter))
      difference.set(group, plus(difference.get(group) ?? '0', negated(amount)));
    return [...difference].flatMap(([group, amount]): Share[] => (amount === '0' ? [] : [[row, at, group, amount]]));
  });
}
