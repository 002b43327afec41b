import { v1 } from '@google-cloud/datastore';
import protos from '@google-cloud/datastore-api/build/protos/protos.js';
import grpc from '@grpc/grpc-js';

export const proto = protos.google.datastore.v1;
type ProtoValue = protos.google.datastore.v1.IValue;
type ProtoKey = protos.google.datastore.v1.IKey;
export type ProtoEntity = protos.google.datastore.v1.IEntity;

export function googleClient(address: string, projectId: string) {
  return new v1.DatastoreClient({
    projectId,
    servicePath: '127.0.0.1',
    port: Number(address.split(':')[1]),
    sslCreds: grpc.credentials.createInsecure(),
  });
}

/** A kind's entities as Google's own client reads them. */
export async function readWithGoogle(
  address: string,
  projectId: string,
  kind: string,
  { namespaceId = '', databaseId = '' } = {},
) {
  const client = googleClient(address, projectId);
  const entities: ProtoEntity[] = [];
  for (let startCursor; ;) {
    const query = { kind: [{ name: kind }], order: [{ property: { name: '__key__' } }], startCursor };
    const [{ batch }] = await client.runQuery({
      projectId,
      databaseId,
      partitionId: { projectId, databaseId, namespaceId },
      query,
    });
    entities.push(...batch!.entityResults!.map(({ entity }) => entity!));
    if (batch!.entityResults!.length === 0 || batch!.moreResults === 'NO_MORE_RESULTS') break;
    startCursor = batch!.endCursor;
  }
  await client.close();
  return entities;
}

const text = (long: unknown) => `${long as number}`;

function plainKey({ path }: ProtoKey) {
  return path!.map(({ kind, id, name }) => `${kind}(${name ? JSON.stringify(name) : text(id)})`).join('/');
}

function plainContent(value: ProtoValue & { valueType?: string }): unknown {
  const { timestampValue: time, geoPointValue: point } = value;
  switch (value.valueType) {
    case 'nullValue':
      return null;
    case 'integerValue':
      return BigInt(text(value.integerValue));
    case 'timestampValue':
      return {
        time: `${new Date(Number(text(time!.seconds)) * 1000).toISOString().slice(0, 19)}.${text(time!.nanos).padStart(9, '0').slice(0, 6)}Z`,
      };
    case 'geoPointValue':
      return { latitude: point!.latitude, longitude: point!.longitude };
    case 'keyValue': {
      const { namespaceId, databaseId } = value.keyValue!.partitionId ?? {};
      return { key: plainKey(value.keyValue!), ...(namespaceId && { namespaceId }), ...(databaseId && { databaseId }) };
    }
    case 'blobValue':
      return Buffer.from(value.blobValue!);
    case 'arrayValue':
      return value.arrayValue!.values!.map(plainValue);
    case 'entityValue':
      return plainEntity(value.entityValue!);
    default:
      return value[value.valueType as 'stringValue'];
  }
}

/** Integers are bigints and doubles are numbers, so that a test cannot mistake one for the other. */
function plainValue(value: ProtoValue): unknown {
  const content = value.meaning ? { meaning: value.meaning, of: plainContent(value) } : plainContent(value);
  return value.excludeFromIndexes ? { unindexed: content } : content;
}

export function plainEntity({ key, properties }: ProtoEntity): Record<string, unknown> {
  const entries = Object.entries(properties ?? {}).toSorted(([a], [b]) => (a < b ? -1 : 1));
  return {
    ...(key && { __key__: plainKey(key) }),
    ...Object.fromEntries(entries.map(([name, value]) => [name, plainValue(value)])),
  };
}

export const withoutKeys = (entities: Record<string, unknown>[]) =>
  entities
    .map(({ __key__, ...properties }) => ({
      properties,
      order: JSON.stringify(properties, (_, value) => (typeof value === 'bigint' ? `${value}` : value)),
    }))
    .toSorted((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ properties }) => properties);
