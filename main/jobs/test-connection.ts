import { Failure } from '../../common/problems.ts';
import type { ConnectionReport, Target } from '../../common/target.ts';
import { encode, writeKey } from '../datastore/wire/encode.ts';
import { areEmpty, connect } from './reads.ts';

const KIND = 'LongshoreConnectionTest';

/** Reads, and then allocates one ID, which needs a writer's role but stores nothing. Throws what is wrong. */
export async function testConnection(target: Target, signal = new AbortController().signal): Promise<ConnectionReport> {
  using link = await connect(target, { signal });
  const { store, courier } = link;
  await areEmpty(link, [KIND]);
  const key = encode(writeKey, { partition: store.partition, path: [{ kind: KIND, id: undefined }] });
  try {
    await courier.call([], (deadline) => store.allocateIds([key], deadline));
    return { canWrite: true };
  } catch (error) {
    if (error instanceof Failure && error.problem.code === 'permissionDenied') return { canWrite: false };
    throw error;
  }
}
