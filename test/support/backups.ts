// Builders of backups. Their protobuf is written by protobufjs, and not by the product's code.
import fs from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import protobuf from 'protobufjs';
import { type KeyPath, parseKeyPath } from '../../common/key-path.ts';
import type { Entity, Key, Value } from '../../main/datastore/values.ts';
import { checksumOf } from '../../main/formats/backup/record-log.ts';
import { fileOf, scratch } from './files.ts';

export const BACKUP_PROJECT = 'old-app';

/** As `put` takes them, with a namespace. */
export interface BackedUp {
  key: string | KeyPath;
  namespace?: string;
  properties?: Entity['properties'] | Record<string, Value>;
}

type Field = Uint8Array;
const writer = (field: number, wireType: number) => protobuf.Writer.create().uint32(field * 8 + wireType);
export const varint = (field: number, value: number | bigint) => writer(field, 0).int64(String(value)).finish();
const double = (field: number, value: number) => writer(field, 1).double(value).finish();
export const bytes = (field: number, ...parts: (Field | string)[]) =>
  writer(field, 2)
    .bytes(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .finish();
export const group = (field: number, ...parts: Field[]) =>
  Buffer.concat([writer(field, 3).finish(), ...parts, writer(field, 4).finish()]);

const elements = (keyPath: KeyPath, first: number) =>
  keyPath.map(({ kind, id = 0 }) =>
    group(first, bytes(first + 1, kind), typeof id === 'string' ? bytes(first + 3, id) : varint(first + 2, id)),
  );
const partitionFields = ({ partition }: Key) => [bytes(13, `s~${partition.project}`), bytes(20, partition.namespace)];

function legacy({ type, value, indexed, meaning }: Value): Field[] {
  const meant = (number: number, ...content: Field[]) => [varint(1, number), bytes(5, ...content)];
  switch (type) {
    case 'null':
      return meant(0);
    case 'boolean':
      return meant(0, varint(2, Number(value)));
    case 'integer':
      return meant(meaning, varint(1, value));
    case 'double':
      return meant(0, double(4, value));
    case 'string':
      return meant(meaning, bytes(3, value));
    case 'blob':
      return meant(indexed ? 16 : 14, bytes(3, value));
    case 'timestamp':
      return meant(7, varint(1, BigInt(value.seconds) * 1_000_000n + BigInt(value.nanos / 1000)));
    case 'geo':
      return meant(9, group(5, double(6, value.latitude), double(7, value.longitude)));
    case 'key':
      return meant(0, group(12, ...partitionFields(value), ...elements(value.path, 14)));
    case 'entity':
      return meant(19, bytes(3, entityProto(value)));
    case 'array':
      return meant(24);
  }
}

export function entityProto({ key, properties }: Entity) {
  const fields = [...properties].flatMap(([name, value]) => {
    const isList = value.type === 'array' && value.value.length > 0;
    return (isList ? value.value : [value]).map((each) =>
      bytes(each.indexed ? 14 : 15, bytes(3, name), varint(4, Number(isList)), ...legacy(each)),
    );
  });
  const reference = [...(key ? partitionFields(key) : [bytes(13)]), bytes(14, ...elements(key?.path ?? [], 1))];
  return Buffer.concat([bytes(13, ...reference), ...fields, bytes(16, ...elements(key?.path.slice(0, 1) ?? [], 1))]);
}

const entityOf = ({ key, namespace = '', properties = {} }: BackedUp) => ({
  key: {
    partition: { project: BACKUP_PROJECT, database: '', namespace },
    path: typeof key === 'string' ? parseKeyPath(key)! : key,
  },
  properties: properties instanceof Map ? properties : new Map(Object.entries(properties)),
});

export function recordLog(records: readonly Uint8Array[]) {
  const pieces = [];
  let room = 32_768;
  for (const record of records) {
    for (let at = 0, isFirst = true; isFirst || at < record.length; isFirst = false) {
      if (room < 7) [room] = [32_768, pieces.push(Buffer.alloc(room))];
      const data = record.subarray(at, (at += room - 7));
      const type = at >= record.length ? (isFirst ? 1 : 4) : isFirst ? 2 : 3;
      const fragment = Buffer.concat([Buffer.alloc(6), Buffer.of(type), data]);
      fragment.writeUInt32LE(checksumOf(fragment.subarray(6)));
      fragment.writeUInt16LE(data.length, 4);
      pieces.push(fragment);
      room -= fragment.length;
    }
  }
  return Buffer.concat(pieces);
}

/** A managed export with a part for each kind, whose data is in all_namespaces/kind_KIND/output-0. */
export function exportOf(entities: readonly BackedUp[], name = 'backup') {
  fs.rmSync(scratch(name), { recursive: true, force: true });
  const kinds = Map.groupBy(entities.map(entityOf), ({ key }) => key.path.at(-1)!.kind);
  const pointers = [...kinds].map(([kind, some]) => {
    const folder = `all_namespaces/kind_${kind}`;
    const metadata = `${folder}/all_namespaces_kind_${kind}.export_metadata`;
    fileOf(recordLog(some.map(entityProto)), `${name}/${folder}/output-0`);
    fileOf(bytes(2, bytes(1, kind), bytes(2, 'output-0')), `${name}/${metadata}`);
    return bytes(1, bytes(1, varint(1, 1), bytes(2, kind), varint(3, 3)), bytes(2, metadata), varint(3, some.length));
  });
  const overall = recordLog([Buffer.from('3'), Buffer.concat(pointers)]);
  return path.dirname(fileOf(overall, `${name}/${path.basename(name)}.overall_export_metadata`));
}

/** A dump of the old bulk loader's. Bytes are stored as they are. */
export function dumpOf(entities: readonly (BackedUp | Uint8Array)[], name = 'backup.dump') {
  const file = fileOf('', name);
  using database = new DatabaseSync(file);
  database.exec(`PRAGMA synchronous = OFF; BEGIN; CREATE TABLE bulkloader_database_signature (value TEXT not null);
    CREATE TABLE result (id BLOB primary key, value BLOB not null, sort_key BLOB)`);
  const insert = database.prepare(`INSERT INTO result VALUES (?, ?, '')`);
  for (const [at, entity] of entities.entries())
    insert.run(Buffer.from(String(at).padStart(20, '0')), 'key' in entity ? entityProto(entityOf(entity)) : entity);
  database.exec('COMMIT');
  return file;
}
