// A download's `output` columns. Each is worked out as its entity arrives, and spooled as one more property of it.
import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import type { OutputRule } from '../../../common/conversions.ts';
import type { PropertyRule } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { type Entity, makeValue, type Partition, type Value } from '../../datastore/values.ts';
import { asBuffer } from '../../datastore/wire/reader.ts';
import { pythonOutput } from '../bulkloader/exporting.ts';
import { plainText } from '../cells/plain.ts';
import type { Attached } from '../conversions/attached.ts';
import { blobFileName, writeBlobFile } from '../conversions/blob-files.ts';
import { compileTemplate, textOfValue } from '../conversions/cell-text.ts';
import { valueReader } from '../conversions/embedding.ts';
import { compileSteps } from '../conversions/steps.ts';
import { formatterHook } from '../hooks/calls.ts';
import { compileDateFormat } from './date-format.ts';
import { compileNumberFormat, isNumberFormat } from './number-format.ts';
import { type Follow, valueAt } from './paths.ts';

const SHA1 = '__sha1__';
const SEPARATOR = ';';
/** No stored property has a name that both starts and ends with two underscores. */
const SPOOLED = /^__output (.*)__$/s;

export const spooledName = (column: string): string => `__output ${column}__`;
export const columnSpooledAs = (property: string): string | undefined => SPOOLED.exec(property)?.[1];

export interface Subject {
  readonly entity: Entity;
  readonly follow: Follow;
}

const string = (text: string): Value => makeValue('string', text);

/** Gives undefined for a value of a type that the pattern is not for. */
export function compileFormat({
  format,
  zone,
  decimal,
}: Pick<OutputRule, 'format' | 'zone' | 'decimal'>): (value: Value) => string | undefined {
  if (format === undefined) return () => undefined;
  if (isNumberFormat(format)) {
    const write = compileNumberFormat(format, decimal);
    return ({ type, value }) => (type === 'integer' || type === 'double' ? write(value) : undefined);
  }
  const write = compileDateFormat(format, zone);
  return ({ type, value }) => (type === 'timestamp' ? write(value) : undefined);
}

/** Only a slash in the template itself makes a folder; one in a value does not. */
export function blobWriter(
  name: string,
  fileName = `{${SHA1}}`,
  attached?: Attached,
): (bytes: Uint8Array, subject: Subject) => string {
  const folder = attached?.blobs;
  if (folder === undefined) throw new Failure({ code: 'blobsNeeded', name });
  const fill = compileTemplate(fileName, (path) => ({ entity, follow, bytes }: Subject & { bytes: Uint8Array }) => {
    const value = path === SHA1 ? string(hash('sha1', bytes)) : valueAt(entity, path, follow);
    return (value?.type === 'key' ? String(value.value.path.at(-1)!.id) : textOfValue(value)).replaceAll('/', '_');
  });
  return (bytes, subject) => {
    const wanted = fill({ ...subject, bytes });
    return attached!.isTrial ? blobFileName(wanted, bytes) : writeBlobFile(folder, wanted, bytes);
  };
}

function keyPart(value: Value, { part, depth = -1 }: OutputRule): Value | undefined {
  const element = value.type === 'key' ? value.value.path.at(depth) : undefined;
  if (element?.id === undefined) return undefined;
  const { kind, id } = element;
  if (part === 'id') return typeof id === 'string' ? string(id) : makeValue('integer', id);
  return string(part === 'kind' ? kind : typeof id === 'string' ? 'name' : 'id');
}

function sourceOf({
  column,
  from = column,
  template,
  value,
  item,
}: OutputRule): (subject: Subject) => Value | undefined {
  if (value !== undefined) return () => string(value);
  if (template !== undefined) {
    const fill = compileTemplate(
      template,
      (path) =>
        ({ entity, follow }: Subject) =>
          textOfValue(valueAt(entity, path, follow)),
    );
    return (subject) => string(fill(subject));
  }
  return ({ entity, follow }) => {
    const found = valueAt(entity, from, follow);
    return item === undefined ? found : (found?.type === 'array' ? found.value : [found]).at(item);
  };
}

/** The result has no flags, and a list or an embedded entity is text, so that no cell needs Datastore's own JSON. */
export function compileOutput(
  rule: OutputRule,
  home: Partition,
  attached: Attached | undefined,
  settings?: BulkloaderSettings,
): (subject: Subject) => Value | Problem | undefined {
  const { column, part, encoding, steps, separator = SEPARATOR } = rule;
  const options = (['from', 'template', 'value'] as const).filter((option) => rule[option] !== undefined);
  if (options.length > 1) throw new Failure({ code: 'rivalOptions', name: column, options });
  const source = sourceOf(rule);
  if (rule.exact) return source;
  const python = rule.python === undefined ? undefined : pythonOutput(rule.python, settings, home, rule.list);
  const format = compileFormat(rule);
  const change = compileSteps(steps);
  const hook = rule.hook === undefined ? undefined : formatterHook(attached?.hooks, rule.hook, home);
  const writeBlob = encoding === 'file' ? blobWriter(column, rule.fileName, attached) : undefined;

  const spell = (value: Value, subject: Subject): string | undefined => {
    if (value.type === 'entity')
      return plainText(value, { type: 'json', indexed: value.indexed }, home) ?? textOfValue(value);
    if (value.type === 'key') return textOfValue(value);
    if (value.type !== 'blob' || encoding === undefined) return format(value);
    if (encoding === 'file') return value.value.length === 0 ? '' : writeBlob!(value.value, subject);
    if (encoding !== 'text') return asBuffer(value.value).toString(encoding);
    if (!isUtf8(value.value)) throw new Failure({ code: 'blobNotText' });
    return asBuffer(value.value).toString();
  };
  const plain = (given: Value | undefined, subject: Subject): Value | undefined => {
    if (given?.type === 'array')
      return string(given.value.map((each) => textOfValue(plain(each, subject))).join(separator));
    const value = given && part ? keyPart(given, rule) : given;
    if (!value) return undefined;
    const text = spell(value, subject);
    if (steps) return string(change(text ?? textOfValue(value)));
    return text === undefined ? makeValue(value.type, value.value) : string(text);
  };

  return (subject) => {
    const found = source(subject);
    const transform = hook ?? python;
    const given = transform ? transform(found, subject.entity) : found;
    if (given && 'code' in given) return given;
    if (python && given?.type === 'array') return given.value.length > 0 ? given : undefined;
    const value = plain(given, subject);
    if (textOfValue(value) !== '') return value!;
    return rule.default ? string(rule.default) : makeValue('null', null);
  };
}

/** The value that a rule writes. An output column of several types is all text. */
export function writtenValue(rule: PropertyRule): (entity: Entity) => Value | undefined {
  const read = valueReader(rule);
  if (rule.type !== 'string' || rule.typed !== false || rule.list || columnSpooledAs(rule.name) === undefined)
    return read;
  return (entity) => {
    const value = read(entity);
    return value?.type === 'null' ? value : string(textOfValue(value));
  };
}
