// The fastest alternative found: a streaming script on Google's generated client. It infers nothing, checks nothing
// and cannot resume.
import { once } from 'node:events';
import fs from 'node:fs';
import { v1 } from '@google-cloud/datastore';
import grpc from '@grpc/grpc-js';
import { parse } from 'csv-parse';
import iconv from 'iconv-lite';
import { placeEntity } from './place-entity.ts';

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

const quoted = (text: string) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

async function download() {
  const output = fs.createWriteStream(file);
  output.write('code,name,province,population,area,capital,founded,location,postcode,summary\n');
  for (let startCursor: Uint8Array | undefined, isMore = true; isMore;) {
    const [{ batch }] = await client.runQuery({ projectId, query: { kind: [{ name: 'Place' }], startCursor } });
    const rows = batch!.entityResults!.map(({ entity }) => {
      const { name, province, population, area, capital, founded, location, postcode, summary } = entity!.properties!;
      const { latitude, longitude } = location!.geoPointValue!;
      return `${[
        entity!.key!.path![0]!.name,
        quoted(name!.stringValue!),
        quoted(province!.stringValue!),
        Number(population!.integerValue),
        area!.doubleValue,
        capital!.booleanValue,
        new Date(Number(founded!.timestampValue!.seconds) * 1000).toISOString(),
        `"${latitude}, ${longitude}"`,
        quoted(postcode!.stringValue!),
        quoted(summary!.stringValue!),
      ].join()}\n`;
    });
    if (!output.write(rows.join(''))) await once(output, 'drain');
    startCursor = batch!.endCursor as Uint8Array;
    isMore = batch!.moreResults === 'NOT_FINISHED';
  }
  await once(output.end(), 'finish');
}

await (task === 'download' ? download() : upload(task === 'places' ? placeEntity : integers));
await client.close();
