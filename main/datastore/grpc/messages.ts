import descriptor from '@google-cloud/datastore-api/build/protos/protos.json' with { type: 'json' };
import protobuf from 'protobufjs/light.js';

/** A message and a bytes field look the same on the wire, so these pass through Google's envelopes undecoded. */
const LEFT_ENCODED = new Set(['Key', 'Entity', 'Value']);

const root = protobuf.Root.fromJSON(
  JSON.parse(JSON.stringify(descriptor), (field, value: unknown) =>
    field === 'type' && typeof value === 'string' && LEFT_ENCODED.has(value) ? 'bytes' : value,
  ) as protobuf.INamespace,
);

interface EntityResult {
  entity: Uint8Array;
}

/** The fields that Longshore reads from each method's response. */
export interface Responses {
  AllocateIds: { keys: Uint8Array[] };
  BeginTransaction: { transaction: Uint8Array };
  Lookup: { found: EntityResult[]; deferred: Uint8Array[] };
  ReserveIds: object;
  Rollback: object;
  RunAggregationQuery: { batch: { aggregationResults: { aggregateProperties: Record<string, Uint8Array> }[] } };
  RunQuery: {
    batch: {
      entityResults: EntityResult[];
      endCursor: Uint8Array;
      moreResults: number;
      readTime: { seconds: unknown; nanos: number } | null;
    };
  };
}

export type Method = keyof Responses | 'Commit';

const messageType = (name: string): protobuf.Type => root.lookupType(`google.datastore.v1.${name}`);
const enumValues = (name: string): Record<string, number> => root.lookupEnum(`google.datastore.v1.${name}`).values;

export const MORE_RESULTS = enumValues('QueryResultBatch.MoreResultsType');

export function encodeRequest(method: Method, fields: object): Uint8Array {
  const type = messageType(`${method}Request`);
  return type.encode(type.fromObject(fields)).finish();
}

export function decodeResponse<Name extends keyof Responses>(method: Name, bytes: Uint8Array): Responses[Name] {
  return messageType(`${method}Response`).decode(bytes) as unknown as Responses[Name];
}
