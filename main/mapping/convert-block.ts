import type { Problem } from '../../common/problems.ts';
import { checkTotals, SURELY_SMALL_ENTITY } from '../datastore/limits.ts';
import { writeKeyField, writeProperty } from '../datastore/wire/encode.ts';
import { type Mutations, writeUpsert } from '../datastore/wire/mutations.ts';
import { ENTITY } from '../datastore/wire/tags.ts';
import { WireWriter } from '../datastore/wire/writer.ts';
import { hasCells, type InputRecord } from '../formats/records.ts';
import { compile, type Conversion, convertRow, propertiesOf, type Row } from './compile.ts';
import { HASH_WORDS, hashGroup, hashKey } from './key-hash.ts';

/** What each record of a block came to. */
export const OUTCOME = { empty: 0, rejected: 1, named: 2, numbered: 3, needsId: 4 } as const;

export interface RecordRejection {
  readonly record: number;
  readonly column?: string | undefined;
  readonly problem: Problem;
}

/** A block as wire bytes. Each array has an entry for each record. */
export interface Converted {
  readonly outcomes: Uint8Array<ArrayBuffer>;
  readonly mutations: Mutations;
  readonly keyHashes: Uint32Array<ArrayBuffer>;
  /** The entity group of each row; undefined where no row has a parent. */
  readonly groups: Uint32Array | undefined;
  readonly rejections: readonly RecordRejection[];
  readonly timesCut: number;
}

export function blockConverter(conversion: Conversion): (records: readonly InputRecord[]) => Converted {
  const compiled = compile(conversion);
  const names = compiled.properties.map(({ name }) => Buffer.from(name));
  // The project is understood from the request, so the keys leave it out.
  const partition = { ...conversion.partition, project: '' };
  // Never small enough to come from Node's shared pool, whose memory cannot be handed to another thread.
  let usualBytes = Buffer.poolSize;

  return (records) => {
    const writer = new WireWriter(usualBytes);
    const outcomes = new Uint8Array(records.length);
    const ends = new Uint32Array(records.length);
    const keyHashes = new Uint32Array(records.length * HASH_WORDS);
    const roots: Row['path'][] = [];
    const rejections: RecordRejection[] = [];
    let record = 0;
    compiled.timesCut = 0;

    const writeRow = (_: WireWriter, { path, values }: Row): void => {
      const keyStart = writer.length;
      writeKeyField(writer, ENTITY.key, { partition, path });
      hashKey(writer.bytes, keyStart, writer.length, keyHashes, record * HASH_WORDS);
      for (let at = 0; at < values.length; at++) if (values[at]) writeProperty(writer, names[at]!, values[at]!);
    };

    const add = (cells: readonly string[]): Omit<RecordRejection, 'record'> | undefined => {
      const row = convertRow(compiled, cells);
      if ('problem' in row) return row;
      const start = writer.length;
      writeUpsert(writer, writeRow, row);
      if (writer.length - start >= SURELY_SMALL_ENTITY) {
        const problem = checkTotals({ key: { partition, path: row.path }, properties: propertiesOf(compiled, row) });
        if (problem) {
          writer.length = start;
          return { problem };
        }
      }
      const { id } = row.path.at(-1)!;
      if (id === undefined) outcomes[record] = OUTCOME.needsId;
      else outcomes[record] = typeof id === 'string' ? OUTCOME.named : OUTCOME.numbered;
      roots[record] = row.path;
      return undefined;
    };

    for (; record < records.length; record++) {
      const input = records[record] ?? null;
      const rejection = input && (hasCells(input) ? add(input) : { problem: input });
      if (rejection) {
        outcomes[record] = OUTCOME.rejected;
        rejections.push({ record, ...rejection });
      }
      ends[record] = writer.length;
    }

    usualBytes = Math.ceil(writer.length * 1.05) + Buffer.poolSize;
    const groups = roots.some((path) => path.length > 1)
      ? Uint32Array.from(records.keys(), (at) => (roots[at] ? hashGroup(roots[at][0]!) : 0))
      : undefined;
    return { outcomes, mutations: { bytes: writer.finish(), ends }, keyHashes, groups, rejections, timesCut: compiled.timesCut };
  };
}
