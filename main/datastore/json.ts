// Datastore's own JSON for entities and values, as in its v1 REST API.
import { type Int64, int64FromDigits } from '../../common/int64.ts';
import { Failure } from '../../common/problems.ts';
import { LIMITS } from './limits.ts';
import { timestampFromText, timestampText } from './value-text.ts';
import { type Entity, type Key, makeValue, type Partition, samePartition, type Value } from './values.ts';
import { asBuffer } from './wire/reader.ts';

type Json = Record<string, unknown>;

/** Keys in `home` are written without their partition, so that they follow the data wherever it is uploaded. */
function keyToJson({ partition, path }: Key, home: Partition | undefined): Json {
  const { project, database, namespace } = partition;
  const partitionId = { projectId: project, databaseId: database || undefined, namespaceId: namespace || undefined };
  return {
    partitionId: home && samePartition(partition, home) ? undefined : partitionId,
    path: path.map(({ kind, id }) => (typeof id === 'string' ? { kind, name: id } : { kind, id: id?.toString() })),
  };
}

function contentToJson({ type, value }: Value, home: Partition | undefined): Json {
  switch (type) {
    case 'integer':
      return { integerValue: String(value) };
    case 'double':
      return { doubleValue: Object.is(value, -0) ? '-0.0' : Number.isFinite(value) ? value : String(value) };
    case 'timestamp':
      return { timestampValue: timestampText(value) };
    case 'key':
      return { keyValue: keyToJson(value, home) };
    case 'blob':
      return { blobValue: asBuffer(value).toString('base64') };
    case 'geo':
      return { geoPointValue: value };
    case 'entity':
      return { entityValue: entityToJson(value, home) };
    case 'array':
      return { arrayValue: { values: value.map((element) => valueToJson(element, home)) } };
    default:
      return { [`${type}Value`]: value };
  }
}

export function valueToJson(value: Value, home?: Partition): Json {
  const json = contentToJson(value, home);
  if (value.meaning !== 0) json.meaning = value.meaning;
  if (!value.indexed) json.excludeFromIndexes = true;
  return json;
}

export function entityToJson({ key, properties }: Entity, home?: Partition): Json {
  return {
    key: key && keyToJson(key, home),
    properties: Object.fromEntries([...properties].map(([name, value]) => [name, valueToJson(value, home)])),
  };
}

function invalid(field: string): never {
  throw new Failure({ code: 'notTypedJson', field });
}

function objectIn(json: unknown, field: string): Json {
  return typeof json === 'object' && json !== null && !Array.isArray(json) ? (json as Json) : invalid(field);
}

function textIn(json: unknown, field: string): string {
  return typeof json === 'string' && json.isWellFormed() ? json : invalid(field);
}

function listIn(json: unknown, field: string): unknown[] {
  return Array.isArray(json) ? json : invalid(field);
}

function integerIn(json: unknown, field: string): Int64 {
  const digits = Number.isSafeInteger(json) ? String(json) : textIn(json, field);
  return (/^(?:0|-?[1-9]\d*)$/.test(digits) ? int64FromDigits(digits) : undefined) ?? invalid(field);
}

function doubleIn(json: unknown, field: string): number {
  if (typeof json === 'number') return json;
  return /^(?:NaN|-?Infinity|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)$/i.test(textIn(json, field))
    ? Number(json)
    : invalid(field);
}

function keyFromJson(json: unknown, home: Partition): Key {
  const { partitionId, path } = objectIn(json, 'key');
  const { projectId = home.project, databaseId = '', namespaceId = '' } = objectIn(partitionId ?? {}, 'partitionId');
  const named = {
    project: textIn(projectId, 'projectId'),
    database: textIn(databaseId, 'databaseId'),
    namespace: textIn(namespaceId, 'namespaceId'),
  };
  return {
    partition: partitionId ? named : home,
    path: listIn(path, 'path').map((element) => {
      const { kind, id, name } = objectIn(element, 'path');
      return {
        kind: textIn(kind, 'kind'),
        id: name === undefined ? (id === undefined ? undefined : integerIn(id, 'id')) : textIn(name, 'name'),
      };
    }),
  };
}

function contentFromJson(field: string, json: unknown, home: Partition, depth: number): Value {
  switch (field) {
    case 'nullValue':
      return makeValue('null', null);
    case 'booleanValue':
      return makeValue('boolean', typeof json === 'boolean' ? json : invalid(field));
    case 'integerValue':
      return makeValue('integer', integerIn(json, field));
    case 'doubleValue':
      return makeValue('double', doubleIn(json, field));
    case 'stringValue':
      return makeValue('string', textIn(json, field));
    case 'timestampValue':
      return makeValue('timestamp', timestampFromText(textIn(json, field)) ?? invalid(field));
    case 'keyValue':
      return makeValue('key', keyFromJson(json, home));
    case 'blobValue':
      return makeValue(
        'blob',
        /^[\w+/-]*={0,2}$/.test(textIn(json, field)) ? Buffer.from(json as string, 'base64') : invalid(field),
      );
    case 'geoPointValue': {
      const { latitude = 0, longitude = 0 } = objectIn(json, field);
      return makeValue('geo', {
        latitude: doubleIn(latitude, 'latitude'),
        longitude: doubleIn(longitude, 'longitude'),
      });
    }
    case 'arrayValue':
      return makeValue(
        'array',
        listIn(objectIn(json, field).values ?? [], 'values').map((element) => valueFromJson(element, home, depth + 1)),
      );
    case 'entityValue': {
      const { key, properties = {} } = objectIn(json, field);
      const members = Object.entries(objectIn(properties, 'properties')).map(
        ([name, member]) => [name, valueFromJson(member, home, depth + 1)] as const,
      );
      return makeValue('entity', { key: key ? keyFromJson(key, home) : undefined, properties: new Map(members) });
    }
    default:
      return invalid(field);
  }
}

/** Throws a `Failure` that names the field at fault. Keys with no partition are taken to be in `home`. */
export function valueFromJson(json: unknown, home: Partition, depth = 0): Value {
  if (depth > 2 * LIMITS.depth + 1) throw new Failure({ code: 'nestedTooDeep', limit: LIMITS.depth });
  const { excludeFromIndexes = false, meaning = 0, valueType: _, ...contents } = objectIn(json, 'value');
  const [field = 'value', extra] = Object.keys(contents);
  if (extra !== undefined || typeof excludeFromIndexes !== 'boolean') invalid(extra ?? 'excludeFromIndexes');
  const { type, value } = contentFromJson(field, contents[field], home, depth);
  return makeValue(type, value, !excludeFromIndexes, Number(integerIn(meaning, 'meaning')));
}
