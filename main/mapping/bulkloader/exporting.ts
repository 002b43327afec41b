// The output columns that are written as the bulk loader wrote them.
import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import { KEY_COLUMN } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { type Entity, makeValue, type Partition, type Value } from '../../datastore/values.ts';
import { UNFIT } from '../../formats/xml/names.ts';
import { plainText } from '../cells/plain.ts';
import { typedCell } from '../cells/typed.ts';
import { define } from '../python/functions.ts';
import { emailOf, fail, str } from '../python/text.ts';
import { isList, type Py, PyObject, Stored } from '../python/values.ts';
import { environment } from './environment.ts';
import { attempt } from './running.ts';
import { applyTransform, stateOf } from './state.ts';
import { storedKey, toPython, toValue } from './storing.ts';

function entityObject({ key, properties }: Entity, prefix: string): PyObject {
  const items = new Map<Py, Py>([...properties].map(([name, value]) => [name, toPython(value, prefix)]));
  const members = {
    key: define('key()', () => storedKey(key!, prefix)),
    kind: define('kind()', () => key!.path.at(-1)!.kind),
  };
  return new PyObject(KEY_COLUMN, { items, members });
}

/** The spooled property that a download is sorted by. No stored one has such a name. */
export const SORT_KEY = '__sort key__';

export function pythonSortKey(
  settings: BulkloaderSettings | undefined,
  home: Partition,
): ((entity: Entity) => Value | Problem) | undefined {
  if (settings?.sortKey === undefined) return undefined;
  const transform = environment(settings, home)(settings.sortKey);
  return (entity) =>
    attempt(settings.sortKey, () => {
      const result = applyTransform(transform, entityObject(entity, settings.partition ?? ''), stateOf(settings, {}));
      const value = toValue(result, false);
      return /^(?:array|entity|geo|key)$/.test(value.type) ? fail('sort_key_from_entity', result) : value;
    });
}

/** What `child_node_from_list` gives. */
const isPairs = (result: Py): result is readonly (readonly [Py, Py])[] =>
  isList(result) && result.every((item) => isList(item) && item.length === 2 && Object.isFrozen(item));

/** An embedded entity had no text of its own, so it is written as JSON. */
function embeddedAsText(value: Value | undefined, home: Partition): Value | undefined {
  if (value?.type === 'array')
    return makeValue(
      'array',
      value.value.map((element) => embeddedAsText(element, home)!),
    );
  if (value?.type !== 'entity' || emailOf(value) !== undefined) return value;
  return makeValue(
    'string',
    plainText(value, { type: 'json', indexed: value.indexed }, home) ?? typedCell(value, home),
  );
}

/** Gives a string, or with `asList` an array of strings for a repeated element. */
export function pythonOutput(
  python: string,
  settings: BulkloaderSettings | undefined,
  home: Partition,
  asList = false,
): (value: Value | undefined, entity: Entity) => Value | Problem {
  const transform = environment(settings ?? {}, home)(python);
  const prefix = settings?.partition ?? '';
  const stateFor = (entity: Entity): Py => {
    const current = entityObject(entity, prefix);
    return stateOf(settings, { current_entity: current, current_instance: current, current_dictionary: new Map() });
  };
  const string = (result: Py): Value => makeValue('string', result === null ? '' : str(result));
  const write = (value: Value | undefined, entity: Entity): Value | Problem =>
    attempt(python, () => {
      const given = toPython(embeddedAsText(value, home), prefix);
      const result = applyTransform(transform, given, transform.has.wantsState ? stateFor(entity) : null);
      // As from `Key.name` on a numeric ID: an empty cell would lose the key unseen.
      if (result === null && given instanceof Stored && given.value.type === 'key')
        throw new Failure({ code: 'pythonGaveNothing', python });
      if (!asList) return string(result);
      if (isPairs(result))
        return makeValue(
          'array',
          result.map(([, item]) => string(item)),
        );
      return makeValue('array', result === null || result === '' ? [] : [string(result)]);
    });
  return (value, entity) => {
    const written = write(value, entity);
    // Few functions expect a null, and an entity must not be left out for lacking a value.
    const hasNothing = (value?.type ?? 'null') === 'null' && !transform.has.wantsState;
    return 'code' in written && hasNothing ? (asList ? makeValue('array', []) : string(null)) : written;
  };
}

/** A config cannot read Datastore's own JSON back, so in its XML that cannot stand in for such text. */
export function unfitForXml(written: Value): Problem | undefined {
  if (written.type === 'array') return written.value.map(unfitForXml).find(Boolean);
  const unfit = written.type === 'string' ? UNFIT.exec(written.value)?.[0] : undefined;
  return unfit === undefined
    ? undefined
    : { code: 'notForXml', character: unfit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0') };
}
