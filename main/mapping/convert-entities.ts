// The way through for a mapping that works on whole entities: one that indexes them, or makes several of a record.
import { formatKeyPath } from '../../common/key-path.ts';
import { checkEntity } from '../datastore/limits.ts';
import type { Entity, Partition } from '../datastore/values.ts';
import { writeEntity } from '../datastore/wire/encode.ts';
import { writeUpsert } from '../datastore/wire/mutations.ts';
import { receiptOf } from '../datastore/wire/receipt.ts';
import { WireWriter } from '../datastore/wire/writer.ts';
import { hasCells, type InputRecord } from '../formats/records.ts';
import { type Compiled, convertRow, propertiesOf, type Row } from './compile.ts';
import { eachInTime } from './conversions/time-limit.ts';
import { type Converted, OUTCOME, outcomeOf, type RecordRejection } from './converted.ts';
import { HASH_WORDS, hashGroup, hashOfKey } from './key-hash.ts';
import type { Misfit } from './keys.ts';
import { countParts } from './search/indexes.ts';

function repeatedKey(entities: readonly Entity[]): string | undefined {
  if (entities.length < 2) return undefined;
  const seen = new Set<string>();
  return entities
    .filter(({ key }) => key!.path.at(-1)!.id !== undefined)
    .map(({ key }) => formatKeyPath(key!.path))
    .find((key) => seen.size === seen.add(key).size);
}

/** What a converted row is finally stored as. A fault in any of its entities rejects them all. */
export function entitiesOf(compiled: Compiled, partition: Partition, row: Row): readonly Entity[] | Misfit {
  const mapped = { key: { partition, path: row.path }, properties: propertiesOf(compiled, row) };
  const reshaped = compiled.reshape?.(mapped, row.cells) ?? [mapped];
  if ('problem' in reshaped) return reshaped;
  const entities = compiled.index ? reshaped.map(compiled.index) : reshaped;
  const key = repeatedKey(entities);
  const problem = key === undefined ? entities.map(checkEntity).find(Boolean) : ({ code: 'sameNewKey', key } as const);
  return problem ? { column: undefined, problem } : entities;
}

export function convertEntities(compiled: Compiled, partition: Partition, records: Iterable<InputRecord>): Converted {
  // Never small enough to come from Node's shared pool, whose memory cannot be handed to another thread.
  const writer = new WireWriter(2 * Buffer.poolSize);
  const rows: { record: number; outcome: number; end: number; key?: Entity['key'] }[] = [];
  const rejections: RecordRejection[] = [];
  const entitiesOfRecord = (input: InputRecord): readonly Entity[] | Misfit => {
    if (!input) return [];
    if (!hasCells(input)) return { column: undefined, problem: input };
    const row = convertRow(compiled, input);
    if (!row) return [];
    return 'problem' in row ? row : entitiesOf(compiled, partition, row);
  };

  compiled.timesCut = 0;
  let record = 0;
  eachInTime(compiled.rowSeconds, records, (input) => {
    const made = entitiesOfRecord(input);
    if ('problem' in made) rejections.push({ record, ...made });
    if ('problem' in made || made.length === 0)
      rows.push({ record, outcome: 'problem' in made ? OUTCOME.rejected : OUTCOME.empty, end: writer.length });
    for (const entity of 'problem' in made ? [] : made) {
      writeUpsert(writer, writeEntity, entity);
      rows.push({ record, outcome: outcomeOf(entity.key!.path), end: writer.length, key: entity.key });
    }
    record++;
  });

  const mutations = { bytes: writer.finish(), ends: Uint32Array.from(rows, ({ end }) => end) };
  const keyHashes = new Uint32Array(rows.length * HASH_WORDS);
  for (const [row, { key }] of rows.entries()) if (key) keyHashes.set(hashOfKey(key), row * HASH_WORDS);
  const hasParents = rows.some(({ key }) => key && key.path.length > 1);
  return {
    outcomes: Uint8Array.from(rows, ({ outcome }) => outcome),
    mutations,
    receipt: receiptOf(mutations),
    keyHashes,
    groups: hasParents ? Uint32Array.from(rows, ({ key }) => (key ? hashGroup(key.path[0]!) : 0)) : undefined,
    owners: compiled.reshape && Uint32Array.from(rows, (row) => row.record),
    parts: countParts(mutations),
    rejections,
    timesCut: compiled.timesCut,
  };
}
