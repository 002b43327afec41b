import { gzipSync } from 'node:zlib';
import type { UploadRequest, Workload } from '../../../common/upload.ts';
import { LIMITS } from '../../datastore/limits.ts';
import { mutationAt, rowsOf, slicesOf } from '../../datastore/wire/mutations.ts';
import { withoutHooks } from '../../mapping/conversions/attached.ts';
import { blockConverter } from '../../mapping/convert-block.ts';
import { type Converted, OUTCOME } from '../../mapping/converted.ts';
import type { Conversion } from '../../mapping/compile.ts';
import type { Demand } from '../../pacing/estimate.ts';
import { counterWrites } from '../counters/writes.ts';
import type { OpenedFile } from './opened-file.ts';

/** An allocated ID is random, so it adds this much to an entity and gzip cannot shrink it. */
const ALLOCATED_ID_BYTES = 9;
/** Used until the file has been timed. Threads convert about this many bytes a second on two cores. */
const USUAL_BYTES_A_SECOND = 40e6;

function gzipShare(pieces: readonly Uint8Array[]): number {
  const bytes = Buffer.concat(pieces);
  return bytes.length === 0 ? 1 : gzipSync(bytes).length / bytes.length;
}

/** Measures one batch, to stand for all of them. */
export function wireShape({ mutations }: Converted): Pick<Workload, 'keyBytes' | 'compression'> {
  const rows = rowsOf(mutations).slice(-LIMITS.keysPerCall);
  const keys = rows.map((row) => mutationAt(mutations, row)!.key);
  return {
    keyBytes: keys.reduce((total, { length }) => total + length + 2, 0) / Math.max(keys.length, 1),
    compression: { entities: gzipShare(slicesOf(mutations, rows)), keys: gzipShare(keys) },
  };
}

export const entitiesIn = ({ mutations }: Converted, rows: readonly number[]): Uint8Array[] =>
  rows.map((row) => mutationAt(mutations, row)!.entity!);

export function countOutcome({ outcomes }: Converted, rows: readonly number[], outcome: number): number {
  return rows.filter((row) => outcomes[row] === outcome).length;
}

/** The whole file's workload, going by its first block and by how many records it has, if that is known. */
export function roughWorkload(
  { firstRecords, firstShare, size, layout }: OpenedFile,
  conversion: Conversion,
  records = layout.records,
): Workload {
  const converted = blockConverter(withoutHooks(conversion))(
    firstRecords.map(({ record }) => record),
    firstRecords.length,
  );
  const rows = rowsOf(converted.mutations);
  const scaled = (count: number): number =>
    Math.round(records ? (count * records) / firstRecords.length : count / firstShare);
  return {
    read: scaled(firstRecords.length),
    entities: scaled(rows.length),
    bytes: Math.round(converted.mutations.bytes.length / firstShare),
    extraWrites:
      scaled(converted.parts) + counterWrites(conversion.mapping, entitiesIn(converted, rows), scaled(rows.length)),
    allocated: scaled(countOutcome(converted, rows, OUTCOME.needsId)),
    reserved: scaled(countOutcome(converted, rows, OUTCOME.keyedToReserve)),
    seconds: size / USUAL_BYTES_A_SECOND,
    ...wireShape(converted),
  };
}

/** `ifExists` is undefined where the kind is empty and so nothing is read. */
export function demandOf(workload: Workload, ifExists: UploadRequest['ifExists'], compressing: boolean): Demand {
  const { entities, extraWrites, allocated, reserved, keyBytes, seconds } = workload;
  const compression = compressing ? workload.compression : { entities: 1, keys: 1 };
  const inTransaction = ifExists === 'merge' || ifExists === 'skip';
  const reads = ifExists ? (entities - allocated) * (inTransaction ? 2 : 1) : 0;
  const keysSent = allocated + reserved + reads;
  return {
    entities,
    bytes: workload.bytes + allocated * ALLOCATED_ID_BYTES,
    sentBytes:
      workload.bytes * compression.entities + allocated * ALLOCATED_ID_BYTES + keysSent * keyBytes * compression.keys,
    callsPerBatch: 1 + keysSent / Math.max(entities, 1) + (inTransaction ? 1 : 0),
    operations: { read: reads + extraWrites, write: entities + extraWrites, delete: 0 },
    computerSeconds: seconds,
  };
}
