import type { Entity, Key, Value } from '../values.ts';
import { ARRAY, ELEMENT, ENTITY, GEO, KEY, PARTITION, PROPERTY, TIMESTAMP, VALUE } from './tags.ts';
import { WireWriter } from './writer.ts';

export function writeKey(writer: WireWriter, { partition, path }: Key): void {
  const { project, database, namespace } = partition;
  if (project || database || namespace) {
    const start = writer.open(KEY.partition);
    if (project) writer.text(PARTITION.project, project);
    if (database) writer.text(PARTITION.database, database);
    if (namespace) writer.text(PARTITION.namespace, namespace);
    writer.close(start);
  }
  for (const { kind, id } of path) {
    const start = writer.open(KEY.path);
    writer.text(ELEMENT.kind, kind);
    if (typeof id === 'string') writer.text(ELEMENT.name, id);
    else if (id !== undefined) writer.integer(ELEMENT.id, id);
    writer.close(start);
  }
}

export function writeKeyField(writer: WireWriter, tag: number, key: Key): void {
  const start = writer.open(tag);
  writeKey(writer, key);
  writer.close(start);
}

export function writeValue(writer: WireWriter, value: Value): void {
  switch (value.type) {
    case 'null':
      writer.integer(VALUE.null, 0);
      break;
    case 'boolean':
      writer.integer(VALUE.boolean, value.value ? 1 : 0);
      break;
    case 'integer':
      writer.integer(VALUE.integer, value.value);
      break;
    case 'double':
      writer.double(VALUE.double, Number.isNaN(value.value) ? NaN : value.value);
      break;
    case 'string':
      writer.text(VALUE.string, value.value);
      break;
    case 'blob':
      writer.blob(VALUE.blob, value.value);
      break;
    case 'key':
      writeKeyField(writer, VALUE.key, value.value);
      break;
    case 'timestamp': {
      const start = writer.open(VALUE.timestamp);
      if (value.value.seconds !== 0) writer.integer(TIMESTAMP.seconds, value.value.seconds);
      if (value.value.nanos !== 0) writer.integer(TIMESTAMP.nanos, value.value.nanos);
      writer.close(start);
      break;
    }
    case 'geo': {
      const start = writer.open(VALUE.geo);
      writer.double(GEO.latitude, value.value.latitude);
      writer.double(GEO.longitude, value.value.longitude);
      writer.close(start);
      break;
    }
    case 'entity': {
      const start = writer.open(VALUE.entity);
      writeEntity(writer, value.value);
      writer.close(start);
      break;
    }
    case 'array': {
      const start = writer.open(VALUE.array);
      for (const element of value.value) writeValueField(writer, ARRAY.element, element);
      writer.close(start);
      break;
    }
  }
  if (value.meaning !== 0) writer.integer(VALUE.meaning, value.meaning);
  if (!value.indexed) writer.integer(VALUE.unindexed, 1);
}

function writeValueField(writer: WireWriter, tag: number, value: Value): void {
  const start = writer.open(tag);
  writeValue(writer, value);
  writer.close(start);
}

/** `name` is text, or its UTF-8 bytes where the same name is written many times. */
export function writeProperty(writer: WireWriter, name: string | Uint8Array, value: Value): void {
  const start = writer.open(ENTITY.property);
  if (typeof name === 'string') writer.text(PROPERTY.name, name);
  else writer.blob(PROPERTY.name, name);
  writeValueField(writer, PROPERTY.value, value);
  writer.close(start);
}

export const byName = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Properties go in the order of their names, so that equal entities have equal bytes. */
export function writeEntity(writer: WireWriter, { key, properties }: Entity): void {
  if (key) writeKeyField(writer, ENTITY.key, key);
  for (const name of [...properties.keys()].toSorted(byName)) writeProperty(writer, name, properties.get(name)!);
}

export function encode<Message>(write: (writer: WireWriter, message: Message) => void, message: Message): Buffer {
  const writer = new WireWriter();
  write(writer, message);
  return writer.finish();
}
