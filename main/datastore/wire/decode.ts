import type { KeyPath, PathElement } from '../../../common/key-path.ts';
import { type Entity, type Key, makeValue, type Partition, type Value } from '../values.ts';
import { WireReader } from './reader.ts';
import { ARRAY, ELEMENT, ENTITY, GEO, KEY, PARTITION, PROPERTY, TIMESTAMP, VALUE } from './tags.ts';

const NO_PARTITION: Partition = { project: '', database: '', namespace: '' };
const NULL = makeValue('null', null);

export const decodeKey = (bytes: Uint8Array): Key => readKey(new WireReader(bytes), bytes.length);
export const decodeValue = (bytes: Uint8Array): Value => readValue(new WireReader(bytes), bytes.length);
export const decodeEntity = (bytes: Uint8Array): Entity => readEntity(new WireReader(bytes), bytes.length);

class OutlineReader extends WireReader {
  override text(): string {
    const end = this.enter();
    return this.position === (this.position = end) ? '' : '…';
  }
}

/** Names, types and flags, with every text that is not empty left as "…": decoding it would be most of the work. */
export const decodeOutline = (bytes: Uint8Array): Entity => readEntity(new OutlineReader(bytes), bytes.length);

/** The encoded key of an encoded entity, without decoding the rest. */
export function keyBytesOf(entity: Uint8Array): Buffer {
  const reader = new WireReader(entity);
  for (let tag = reader.uint(); tag !== ENTITY.key; tag = reader.uint()) reader.skip(tag);
  return reader.blob();
}

export const pathOf = (entity: Uint8Array): KeyPath => decodeKey(keyBytesOf(entity)).path;

function readPartition(reader: WireReader, end: number): Partition {
  const partition = { ...NO_PARTITION };
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === PARTITION.project) partition.project = reader.name();
    else if (tag === PARTITION.database) partition.database = reader.name();
    else if (tag === PARTITION.namespace) partition.namespace = reader.name();
    else reader.skip(tag);
  }
  return partition;
}

function readElement(reader: WireReader, end: number): PathElement {
  let kind = '';
  let id: PathElement['id'];
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === ELEMENT.kind) kind = reader.name();
    else if (tag === ELEMENT.id) id = reader.integer();
    else if (tag === ELEMENT.name) id = reader.text();
    else reader.skip(tag);
  }
  return { kind, id };
}

function readKey(reader: WireReader, end: number): Key {
  let partition = NO_PARTITION;
  const path: PathElement[] = [];
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === KEY.partition) partition = readPartition(reader, reader.enter());
    else if (tag === KEY.path) path.push(readElement(reader, reader.enter()));
    else reader.skip(tag);
  }
  return { partition, path };
}

function readEntity(reader: WireReader, end: number): Entity {
  let key: Key | undefined;
  const properties = new Map<string, Value>();
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === ENTITY.key) key = readKey(reader, reader.enter());
    else if (tag === ENTITY.property) readProperty(reader, reader.enter(), properties);
    else reader.skip(tag);
  }
  return { key, properties };
}

function readProperty(reader: WireReader, end: number, properties: Map<string, Value>): void {
  let name = '';
  let value = NULL;
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === PROPERTY.name) name = reader.name();
    else if (tag === PROPERTY.value) value = readValue(reader, reader.enter());
    else reader.skip(tag);
  }
  properties.set(name, value);
}

function readValue(reader: WireReader, end: number): Value {
  let content = NULL;
  let indexed = true;
  let meaning = 0;
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === VALUE.unindexed) indexed = reader.uint() === 0;
    else if (tag === VALUE.meaning) meaning = Number(reader.integer());
    else content = readContent(reader, tag) ?? content;
  }
  return indexed && meaning === 0 ? content : makeValue(content.type, content.value, indexed, meaning);
}

function readContent(reader: WireReader, tag: number): Value | undefined {
  switch (tag) {
    case VALUE.boolean:
      return makeValue('boolean', reader.uint() !== 0);
    case VALUE.integer:
      return makeValue('integer', reader.integer());
    case VALUE.double:
      return makeValue('double', reader.double());
    case VALUE.string:
      return makeValue('string', reader.text());
    case VALUE.blob:
      return makeValue('blob', reader.blob());
    case VALUE.key:
      return makeValue('key', readKey(reader, reader.enter()));
    case VALUE.entity:
      return makeValue('entity', readEntity(reader, reader.enter()));
    case VALUE.timestamp:
      return readTimestamp(reader, reader.enter());
    case VALUE.geo:
      return readGeoPoint(reader, reader.enter());
    case VALUE.array:
      return readArray(reader, reader.enter());
    default:
      reader.skip(tag);
      return undefined;
  }
}

function readTimestamp(reader: WireReader, end: number): Value {
  const timestamp = { seconds: 0, nanos: 0 };
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === TIMESTAMP.seconds) timestamp.seconds = Number(reader.integer());
    else if (tag === TIMESTAMP.nanos) timestamp.nanos = reader.uint();
    else reader.skip(tag);
  }
  return makeValue('timestamp', timestamp);
}

function readGeoPoint(reader: WireReader, end: number): Value {
  const point = { latitude: 0, longitude: 0 };
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === GEO.latitude) point.latitude = reader.double();
    else if (tag === GEO.longitude) point.longitude = reader.double();
    else reader.skip(tag);
  }
  return makeValue('geo', point);
}

function readArray(reader: WireReader, end: number): Value {
  const elements: Value[] = [];
  while (reader.position < end) {
    const tag = reader.uint();
    if (tag === ARRAY.element) elements.push(readValue(reader, reader.enter()));
    else reader.skip(tag);
  }
  return makeValue('array', elements);
}
