import { inspect } from 'node:util';
import { excerpt, Failure } from '../../../common/problems.ts';
import type { Chunks, Entity } from '../../../hooks.d.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { hookProblem, type HooksFile, orFailure, sessionOf } from '../../mapping/hooks/session.ts';
import { entityToHook } from '../../mapping/hooks/values.ts';
import { chosenProperties } from '../../mapping/output/reshape.ts';
import type { WorkContext } from '../work.ts';
import type { DownloadSpec } from './spec.ts';
import type { Spooled } from './spooled.ts';
import { entitiesIn } from './tasks.ts';

async function* bytesOf(chunks: Chunks, { file }: HooksFile): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of typeof chunks === 'string' || chunks instanceof Uint8Array ? [chunks] : chunks) {
      if (typeof chunk === 'string' ? !chunk.isWellFormed() : !(chunk instanceof Uint8Array))
        throw new Failure({ code: 'hookChunk', value: excerpt(inspect(chunk)) });
      yield Buffer.from(chunk);
    }
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(hookProblem('output', error, file));
  }
}

/** Hands every entity to the `output` hook, and gives the file's content if the hook makes any. */
export async function outputByHook(
  { store, courier }: WorkContext,
  { attached, choice }: DownloadSpec,
  spooled: Spooled,
): Promise<AsyncIterable<Uint8Array> | undefined> {
  const described = attached!.hooks!;
  const { hooks, context } = sessionOf(described);
  async function* entities(): AsyncGenerator<Entity> {
    for await (const piece of spooled.pieces()) {
      courier.wakeup.throwIfStopped();
      for (const entity of entitiesIn(piece).map(decodeEntity))
        yield entityToHook({ key: entity.key, properties: chosenProperties(entity, choice) }, store.partition);
    }
  }
  const chunks = await orFailure('output', described.file, () => hooks.output!(entities(), context));
  return chunks ? bytesOf(chunks, described) : undefined;
}
