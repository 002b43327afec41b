import { setTimeout } from 'node:timers/promises';
import { proto } from './google.ts';
import { grpcError, type Method, rawClient, serveDatastore } from './grpc-server.ts';

type Forward = (request?: Uint8Array) => Promise<Buffer>;
export type Interference = (method: Method, request: Buffer, forward: Forward) => Promise<Uint8Array>;

/** Stands in front of an emulator. `interfere` decides what becomes of each call. */
export async function relayTo(address: string, interfere: Interference) {
  const upstream = rawClient(address);
  const server = await serveDatastore((method, request) =>
    interfere(method, request, (changed = request) => upstream.call(method, changed)),
  );
  return {
    address: server.address,
    [Symbol.dispose]() {
      server[Symbol.dispose]();
      upstream.close();
    },
  };
}

export const onCommit =
  (interfere: (request: Buffer, forward: Forward) => Promise<Uint8Array>): Interference =>
  (method, request, forward) =>
    method === 'Commit' ? interfere(request, forward) : forward();

export const mutationsIn = (request: Buffer) => proto.CommitRequest.decode(request).mutations;

/** Fails a fifth of commits: before applying them, midway, afterwards, or with an answer that comes before they land. */
export function commitFaults(random: () => number, alsoReads = false) {
  const counts = { commits: 0, before: 0, midway: 0, after: 0, late: 0 };
  const landing: Promise<unknown>[] = [];
  const faults = ['before', 'midway', 'after', 'late'] as const;
  const statuses = ['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'ABORTED', 'RESOURCE_EXHAUSTED'] as const;
  const failCommits = onCommit(async (request, forward) => {
    counts.commits++;
    if (random() >= 0.2) return forward();
    const fault = faults[(counts.before + counts.midway + counts.after + counts.late) % faults.length]!;
    counts[fault]++;
    const commit = proto.CommitRequest.decode(request);
    // A transaction is all or nothing, even when it fails.
    if (fault === 'midway' && !commit.transaction?.length) {
      commit.mutations = commit.mutations.filter(() => random() < 0.5);
      if (commit.mutations.length > 0) await forward(proto.CommitRequest.encode(commit).finish());
    }
    if (fault === 'after') await forward();
    if (fault === 'late')
      landing.push(
        setTimeout(random() * 1500)
          .then(() => forward())
          .catch(() => undefined),
      );
    throw grpcError(statuses[Math.floor(random() * (fault === 'late' ? 2 : statuses.length))]!);
  });
  const interfere: Interference = (method, request, forward) =>
    alsoReads && method === 'RunQuery' && random() < 0.1
      ? Promise.reject(grpcError('UNAVAILABLE'))
      : failCommits(method, request, forward);
  return { interfere, counts, settled: () => Promise.all(landing) };
}
