import { formatKeyPath } from '../../../common/key-path.ts';
import type { PropertyRule, PropertyType } from '../../../common/mapping.ts';
import { doubleText, numberText, timestampText } from '../../datastore/value-text.ts';
import { type Partition, samePartition, type Value } from '../../datastore/values.ts';
import { asBuffer } from '../../datastore/wire/reader.ts';

type Options = Omit<PropertyRule, 'name'>;

/** The type of column that a value asks for. */
export function naturalType({ type }: Value): PropertyType | undefined {
  if (type === 'null') return undefined;
  return type === 'array' || type === 'entity' ? 'json' : type;
}

/** An array has no flag of its own, so it goes by its first element. */
export function isIndexed(value: Value): boolean {
  return value.type === 'array' ? (value.value[0]?.indexed ?? true) : value.indexed;
}

function jsonText(value: Value, indexed: boolean): string | undefined {
  if (value.meaning !== 0 || value.indexed !== (value.type === 'array' || indexed)) return undefined;
  switch (value.type) {
    case 'null':
    case 'boolean':
    case 'integer':
      return String(value.value);
    case 'double':
      return Number.isFinite(value.value) ? doubleText(value.value) : undefined;
    case 'string':
      return JSON.stringify(value.value);
    case 'array': {
      const elements = value.value.map((element) => jsonText(element, indexed));
      return elements.includes(undefined) ? undefined : `[${elements.join()}]`;
    }
    case 'entity': {
      const members = [...value.value.properties].map(([name, member]) => [
        JSON.stringify(name),
        jsonText(member, indexed),
      ]);
      return value.value.key || members.some(([, text]) => text === undefined)
        ? undefined
        : `{${members.map((member) => member.join(':')).join()}}`;
    }
    default:
      return undefined;
  }
}

export const coordinateText = (degrees: number): string => (Object.is(degrees, -0) ? '-0' : numberText(degrees));

function scalarText(value: Value, rule: Options, home: Partition): string | undefined {
  if (rule.type === 'json') return jsonText(value, rule.indexed ?? true);
  if (value.type !== rule.type || value.meaning !== (rule.meaning ?? 0) || value.indexed !== (rule.indexed ?? true))
    return undefined;
  switch (value.type) {
    case 'integer':
      return numberText(value.value);
    case 'double':
      return rule.decimal === 'comma' ? doubleText(value.value).replace('.', ',') : doubleText(value.value);
    case 'timestamp':
      return timestampText(value.value);
    case 'geo': {
      const latitude = coordinateText(value.value.latitude);
      const longitude = coordinateText(value.value.longitude);
      return rule.order === 'longitude-first' ? `${longitude}, ${latitude}` : `${latitude}, ${longitude}`;
    }
    case 'blob': {
      const bytes = asBuffer(value.value);
      if (rule.encoding !== 'text' && rule.encoding !== 'file') return bytes.toString(rule.encoding ?? 'base64');
      return bytes.toString().trim() !== '' && Buffer.from(bytes.toString()).equals(bytes)
        ? bytes.toString()
        : undefined;
    }
    case 'key': {
      const { partition, path } = value.value;
      if (!samePartition(partition, home) || path.some(({ id }) => id === undefined)) return undefined;
      if (!rule.kind) return formatKeyPath(path);
      const { kind, id } = path[0]!;
      const fits =
        path.length === 1 &&
        kind === rule.kind &&
        (rule.by === 'id' ? typeof id !== 'string' && id! > 0 : typeof id === 'string' && id.trim() !== '');
      return fits ? String(id) : undefined;
    }
    default:
      return String(value.value as string);
  }
}

/**
 * The cell that the rule reads back as exactly this value: the converters run backwards. Undefined where there is
 * none. Empty cells are the caller's concern.
 */
export function plainText(value: Value, rule: Options, home: Partition): string | undefined {
  const { split } = rule;
  if (split === undefined) return scalarText(value, rule, home);
  if (value.type !== 'array' || value.meaning !== 0) return undefined;
  const parts = value.value.map((element) => scalarText(element, rule, home));
  const text = parts.join(split);
  return parts.every((part) => part) && text.split(split).every((part, at) => part === parts[at]) ? text : undefined;
}
