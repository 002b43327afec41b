// The fastest alternative found: a streaming script on Google's generated client. It infers nothing, checks nothing
// and cannot resume.
import fs from 'node:fs';
import { v1 } from '@google-cloud/datastore';
import grpc from '@grpc/grpc-js';
import { parse } from 'csv-parse';
import iconv from 'iconv-lite';

const BATCH = 500;
const IN_FLIGHT = 16;

const [task, address, file] = process.argv.slice(2) as [string, string, string];
const projectId = 'bench';
const client = new v1.DatastoreClient({
  projectId,
  servicePath: '127.0.0.1',
  port: Number(address.split(':')[1]),
  sslCreds: grpc.credentials.createInsecure(),
  'grpc-node.flow_control_window': 16 * 1024 * 1024,
});

function place([code, name, province, population, area, capital, founded, location, postcode, summary]: string[]) {
  const [latitude, longitude] = location!.split(',');
  return {
    key: { path: [{ kind: 'Place', name: code }] },
    properties: {
      name: { stringValue: name },
      province: { stringValue: province },
      population: { integerValue: Number(population) },
      area: { doubleValue: Number(area) },
      capital: { booleanValue: capital === 'true' },
      founded: { timestampValue: { seconds: Date.parse(founded!) / 1000 } },
      location: { geoPointValue: { latitude: Number(latitude), longitude: Number(longitude) } },
      postcode: { stringValue: postcode },
      summary: { stringValue: summary },
    },
  };
}

function integers([id, a, b, c]: string[]) {
  return {
    key: { path: [{ kind: 'Integers', id: Number(id) }] },
    properties: { a: { integerValue: Number(a) }, b: { integerValue: Number(b) }, c: { integerValue: Number(c) } },
  };
}

async function upload(toEntity: (cells: string[]) => object) {
  const inFlight = new Set<Promise<unknown>>();
  let mutations: object[] = [];
  const flush = async () => {
    const commit: Promise<unknown> = client
      .commit({ projectId, mode: 'NON_TRANSACTIONAL', mutations }, { timeout: 600_000 })
      .then(() => inFlight.delete(commit));
    inFlight.add(commit);
    mutations = [];
    if (inFlight.size >= IN_FLIGHT) await Promise.race(inFlight);
  };
  for await (const cells of fs
    .createReadStream(file)
    .pipe(iconv.decodeStream('gbk'))
    .pipe(parse({ from: 2 }))) {
    mutations.push({ upsert: toEntity(cells) });
    if (mutations.length === BATCH) await flush();
  }
  if (mutations.length > 0) await flush();
  await Promise.all(inFlight);
}

await upload(task === 'places' ? place : integers);
await client.close();
