// A Datastore endpoint that stores nothing and counts what it is sent. It runs as a child process.
import { decodeKey } from '../../main/datastore/wire/decode.ts';
import { writeKeyField } from '../../main/datastore/wire/encode.ts';
import { WireReader } from '../../main/datastore/wire/reader.ts';
import { WireWriter } from '../../main/datastore/wire/writer.ts';
import { grpcError, serveDatastore } from '../support/grpc-server.ts';

const field = (number: number) => (number << 3) | 2;
/** A mutation's result that holds only a version. */
const RESULT = Buffer.of(field(3), 2, 4 << 3, 1);
const NO_RESULTS = Buffer.of(field(1), 2, 5 << 3, 3);

function* fieldsOf(message: Buffer, number: number) {
  const reader = new WireReader(message);
  while (reader.position < message.length) {
    const tag = reader.uint();
    if (tag === field(number)) yield reader.blob();
    else reader.skip(tag);
  }
}

function countFields(message: Buffer, number: number) {
  const reader = new WireReader(message);
  let count = 0;
  while (reader.position < message.length) {
    const tag = reader.uint();
    if (tag === field(number)) count++;
    reader.skip(tag);
  }
  return count;
}

let mutations = 0;

const server = await serveDatastore((method, request) => {
  if (method === 'Commit') {
    const count = countFields(request, 6);
    mutations += count;
    return Buffer.alloc(count * RESULT.length, RESULT);
  }
  if (method === 'RunAggregationQuery') throw grpcError('UNIMPLEMENTED');
  if (method === 'RunQuery') return NO_RESULTS;
  const reply = new WireWriter();
  for (const key of method === 'AllocateIds' ? fieldsOf(request, 1) : []) {
    const { partition, path } = decodeKey(key);
    const id = Math.floor(2 ** 52 * (1 + Math.random()));
    writeKeyField(reply, field(1), { partition, path: path.with(-1, { kind: path.at(-1)!.kind, id }) });
  }
  return reply.finish();
});

process.send!(server.address);
process.on('message', () => {
  process.send!(mutations);
  mutations = 0;
});
process.on('disconnect', () => process.exit());
