// A Datastore endpoint that stores nothing and counts what it is sent. It runs as a child process, on bare
// HTTP/2: grpc-js's server cannot widen its flow-control window, which would cap every client at 64 KB a round trip.
import http2 from 'node:http2';
import type { AddressInfo } from 'node:net';
import { gunzipSync } from 'node:zlib';
import { decodeKey } from '../../main/datastore/wire/decode.ts';
import { writeKeyField } from '../../main/datastore/wire/encode.ts';
import { WireReader } from '../../main/datastore/wire/reader.ts';
import { WireWriter } from '../../main/datastore/wire/writer.ts';
import { storedPlaces } from './stored-places.ts';

const field = (number: number) => (number << 3) | 2;
/** A mutation's result that holds only a version. */
const RESULT = Buffer.of(field(3), 2, 4 << 3, 1);
const stored = storedPlaces(Number(process.argv[2]));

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

function answer(method: string, request: Buffer): Uint8Array[] {
  if (method === 'Commit') {
    const count = countFields(request, 6);
    mutations += count;
    return [Buffer.alloc(count * RESULT.length, RESULT)];
  }
  if (method === 'RunAggregationQuery') return [stored.count()];
  if (method === 'RunQuery') return stored.query(request);
  const reply = new WireWriter();
  for (const key of method === 'AllocateIds' ? fieldsOf(request, 1) : []) {
    const { partition, path } = decodeKey(key);
    const id = Math.floor(2 ** 52 * (1 + Math.random()));
    writeKeyField(reply, field(1), { partition, path: path.with(-1, { kind: path.at(-1)!.kind, id }) });
  }
  return [reply.finish()];
}

/** One buffer for every request, since the server shares its cores with what it measures. */
const gathered = new WireWriter();
const WINDOW = 16 * 1024 * 1024;
const server = http2.createServer({ settings: { initialWindowSize: WINDOW }, maxSessionMemory: 1000 });
server.on('session', (session) => session.setLocalWindowSize(WINDOW));
server.on('stream', (stream, headers) => {
  const chunks: Buffer[] = [];
  stream.on('error', () => undefined).on('data', (chunk: Buffer) => chunks.push(chunk));
  stream.on('end', () => {
    if (stream.destroyed) return;
    gathered.length = 0;
    for (const chunk of chunks) gathered.raw(chunk);
    const frame = gathered.finish();
    const reply = answer(
      headers[':path']!.split('/')[2]!,
      frame[0] ? gunzipSync(frame.subarray(5)) : frame.subarray(5),
    );
    const prefix = Buffer.alloc(5);
    prefix.writeUInt32BE(
      reply.reduce((size, { length }) => size + length, 0),
      1,
    );
    stream.respond(
      { 'content-type': 'application/grpc', 'grpc-accept-encoding': 'identity,gzip' },
      { waitForTrailers: true },
    );
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
    stream.cork();
    for (const part of [prefix, ...reply]) stream.write(part);
    stream.end();
  });
});
server.listen(0, '127.0.0.1', () => process.send!(`127.0.0.1:${(server.address() as AddressInfo).port}`));
process.on('message', () => {
  process.send!(mutations);
  mutations = 0;
});
process.on('disconnect', () => process.exit());
