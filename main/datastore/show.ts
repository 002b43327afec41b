import { formatKeyPath } from '../../common/key-path.ts';
import type { ShownEntity, ShownValue } from '../../common/shown.ts';
import { entitySize } from './limits.ts';
import { doubleText, timestampText } from './value-text.ts';
import type { Entity, Value } from './values.ts';
import { asBuffer } from './wire/reader.ts';

const MAX_SHOWN_LENGTH = 2000;

const nestedText = (value: Value): string => (value.type === 'string' ? JSON.stringify(value.value) : valueText(value));

export function valueText(value: Value): string {
  switch (value.type) {
    case 'double':
      return doubleText(value.value);
    case 'timestamp':
      return timestampText(value.value);
    case 'geo':
      return `${value.value.latitude}, ${value.value.longitude}`;
    case 'key':
      return formatKeyPath(value.value.path);
    case 'blob':
      return asBuffer(value.value).toString('base64');
    case 'array':
      return `[${value.value.map(nestedText).join(', ')}]`;
    case 'entity': {
      const members = [...value.value.properties].map(([name, each]) => `${JSON.stringify(name)}: ${nestedText(each)}`);
      return `{${members.join(', ')}}`;
    }
    default:
      return String(value.value);
  }
}

export function shorten(text: string, length = MAX_SHOWN_LENGTH): string {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

export function showValue(value: Value): ShownValue {
  const indexed = value.type === 'array' ? value.value.every((element) => element.indexed) : value.indexed;
  return { type: value.type, text: shorten(valueText(value)), indexed };
}

export function showEntity(entity: Entity): ShownEntity {
  return {
    key: formatKeyPath(entity.key?.path ?? []),
    bytes: entitySize(entity),
    properties: [...entity.properties].map(([name, value]) => ({ name, ...showValue(value) })),
  };
}
