import { rmSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { setImmediate } from 'node:timers/promises';
import type { Value } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { SORT_KEY } from '../../mapping/bulkloader/exporting.ts';
import { newScratchFile } from '../upload/scratch.ts';
import { entitiesIn, pieceOf } from './tasks.ts';

const PIECE_BYTES = 512 * 1024;

function rankOf(value: Value | undefined): SQLInputValue {
  if (value?.type === 'timestamp')
    return BigInt(value.value.seconds) * 1_000_000n + BigInt(Math.floor(value.value.nanos / 1000));
  return value?.type === 'boolean' ? Number(value.value) : ((value?.value ?? null) as SQLInputValue);
}

/** The same entities in the order of their spooled sort keys, and then as they came. They are sorted on disk. */
export async function* inSortOrder(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const file = newScratchFile();
  using cleanUp = new DisposableStack();
  cleanUp.defer(() => rmSync(file, { force: true }));
  const database = cleanUp.use(new DatabaseSync(file));
  database.exec('PRAGMA journal_mode = OFF; CREATE TABLE spool (rank, entity); BEGIN');
  const insert = database.prepare('INSERT INTO spool VALUES (?, ?)');
  for await (const piece of pieces)
    for (const entity of entitiesIn(piece)) insert.run(rankOf(decodeEntity(entity).properties.get(SORT_KEY)), entity);
  database.exec('CREATE INDEX ranks ON spool (rank); COMMIT');

  let [entities, bytes] = [[] as Uint8Array[], 0];
  for (const { entity } of database.prepare('SELECT entity FROM spool ORDER BY rank, rowid').iterate()) {
    entities.push(entity as Uint8Array);
    if ((bytes += entities.at(-1)!.length) < PIECE_BYTES) continue;
    yield pieceOf(entities);
    [entities, bytes] = [[], 0];
    await setImmediate();
  }
  if (entities.length > 0) yield pieceOf(entities);
}
