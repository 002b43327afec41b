import { isWholePath } from '../../common/mapping.ts';
import { checkTotals, SURELY_SMALL_ENTITY } from '../datastore/limits.ts';
import { byName, writeKeyField, writeProperty } from '../datastore/wire/encode.ts';
import { writeUpsert } from '../datastore/wire/mutations.ts';
import { receiptOf } from '../datastore/wire/receipt.ts';
import { ENTITY } from '../datastore/wire/tags.ts';
import { WireWriter } from '../datastore/wire/writer.ts';
import { type Cells, hasCells, type InputRecord } from '../formats/records.ts';
import { compile, type Conversion, convertRow, propertiesOf, type Row } from './compile.ts';
import { eachInTime } from './conversions/time-limit.ts';
import { convertEntities } from './convert-entities.ts';
import { type Converted, OUTCOME, outcomeOf, type RecordRejection } from './converted.ts';
import { HASH_WORDS, hashGroup, hashKey } from './key-hash.ts';
import { countParts, withFreshWords } from './search/indexes.ts';

export function blockConverter(conversion: Conversion): (records: Iterable<InputRecord>, count: number) => Converted {
  const compiled = compile(conversion);
  const { partition } = conversion;
  if (compiled.reshape || compiled.index) return (records) => convertEntities(compiled, partition, records);
  const fields = compiled.names
    .map((name, at) => ({ name, at, encodedName: Buffer.from(name) }))
    .toSorted((a, b) => byName(a.name, b.name));
  const mayHaveParents = Boolean(conversion.mapping.parent?.length) || isWholePath(conversion.mapping.key);
  // Never small enough to come from Node's shared pool, whose memory cannot be handed to another thread.
  let usualBytes = 2 * Buffer.poolSize;

  return (records, count) => {
    const writer = new WireWriter(usualBytes);
    const outcomes = new Uint8Array(count);
    const ends = new Uint32Array(count);
    const keyHashes = new Uint32Array(count * HASH_WORDS);
    const groups = mayHaveParents ? new Uint32Array(count) : undefined;
    const rejections: RecordRejection[] = [];
    let record = 0;
    let hasParents = false;
    let hasLists = false;
    compiled.timesCut = 0;

    const writeRow = (_: WireWriter, { path, values }: Row): void => {
      const keyStart = writer.length;
      writeKeyField(writer, ENTITY.key, { partition, path });
      hashKey(writer.bytes, keyStart, writer.length, keyHashes, record * HASH_WORDS);
      for (const { at, encodedName } of fields) {
        const value = values[at];
        if (value) writeProperty(writer, encodedName, value);
        hasLists ||= value?.type === 'array';
      }
    };

    const add = (cells: Cells): Omit<RecordRejection, 'record'> | undefined => {
      const row = convertRow(compiled, cells);
      if (!row || 'problem' in row) return row ?? undefined;
      const start = writer.length;
      writeUpsert(writer, writeRow, row);
      if (writer.length - start >= SURELY_SMALL_ENTITY) {
        const problem = checkTotals({ key: { partition, path: row.path }, properties: propertiesOf(compiled, row) });
        if (problem) {
          writer.length = start;
          return { problem };
        }
      }
      outcomes[record] = outcomeOf(row.path);
      if (groups) groups[record] = hashGroup(row.path[0]!);
      hasParents ||= row.path.length > 1;
      return undefined;
    };

    eachInTime(compiled.rowSeconds, records, (input) => {
      const rejection = input && (hasCells(input) ? add(input) : { problem: input });
      if (rejection) {
        outcomes[record] = OUTCOME.rejected;
        rejections.push({ record, ...rejection });
      }
      ends[record++] = writer.length;
    });

    usualBytes = Math.ceil(writer.length * 1.05) + Buffer.poolSize;
    // Only a list can be a word index.
    const written = { bytes: writer.finish(), ends };
    const mutations = hasLists ? withFreshWords(written) : written;
    return {
      outcomes,
      mutations,
      receipt: receiptOf(mutations),
      keyHashes,
      groups: hasParents ? groups : undefined,
      parts: hasLists ? countParts(mutations) : 0,
      rejections,
      timesCut: compiled.timesCut,
    };
  };
}
