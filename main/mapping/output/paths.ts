import { KEY_COLUMN } from '../../../common/mapping.ts';
import { type Entity, type Key, makeValue, type Value } from '../../datastore/values.ts';

export const PARENT = '__parent__';

/** The entity that a key points at; undefined if there is none, or it has not been read yet. */
export type Follow = (key: Key) => Entity | undefined;

function own({ key, properties }: Entity, name: string): Value | undefined {
  if (name === KEY_COLUMN) return key && makeValue('key', key);
  if (name !== PARENT) return properties.get(name);
  return key && key.path.length > 1 ? makeValue('key', { ...key, path: key.path.slice(0, -1) }) : undefined;
}

function inside(value: Value, path: string, follow: Follow): Value | undefined {
  if (value.type === 'array') {
    const found = value.value.map((element) => inside(element, path, follow) ?? makeValue('null', null));
    return makeValue(
      'array',
      found.flatMap((each) => (each.type === 'array' ? each.value : [each])),
    );
  }
  const entity = value.type === 'key' ? follow(value.value) : value.type === 'entity' ? value.value : undefined;
  return entity && valueAt(entity, path, follow);
}

/**
 * The value at a path such as `author/address/city`, where each slash goes into an embedded entity, along a key or
 * over a list. A name that has a slash in it is found first.
 */
export function valueAt(entity: Entity, path: string, follow: Follow): Value | undefined {
  for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
    const value = own(entity, path.slice(0, end));
    if (value) return end === path.length ? value : inside(value, path.slice(end + 1), follow);
  }
  return undefined;
}

/** The places on a path where it may follow a key: `a` and `a/b` for `a/b/c`. */
export const stopsOn = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
