// `bulkload_state`, and calling a transform that may ask for it.
import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import { absent } from '../python/formatting.ts';
import { invoke } from '../python/functions.ts';
import { fail } from '../python/text.ts';
import { type Dict, isDict, moduleOf, own, type Py, PyObject } from '../python/values.ts';

export const STATE = 'bulkload_state';
/** In XML: every column below the record, each as a list of texts. */
export const NODE = '__node__';

export function asTransform(given: Py): PyObject {
  return given instanceof PyObject && given.has.call ? (given.has.asTransform ?? given) : fail('()', given);
}

export function applyTransform(transform: PyObject, value: Py, state: Py): Py {
  return transform.has.wantsState ? invoke(transform, [value], new Map([[STATE, state]])) : invoke(transform, [value]);
}

export const stateMember = (state: Py, name: string): Py =>
  (state instanceof PyObject ? own(state.has.members, name) : undefined) ?? null;

export function recordIn(state: Py): Dict {
  const record = stateMember(state, 'current_dictionary');
  return isDict(record) ? record : fail(STATE, state);
}

/** Headers are trimmed, so a name that the config spells with its spaces is still found. */
export function fieldIn(state: Py, name: string): Py {
  const record = recordIn(state);
  const value = record.get(record.has(name) ? name : name.trim());
  if (value === undefined) throw absent(name);
  return value;
}

export function stateOf(settings: BulkloaderSettings | undefined, current: Record<string, Py>): PyObject {
  const unset = {
    filename: null,
    loader_opts: null,
    exporter_opts: null,
    current_instance: null,
    current_entity: null,
  };
  return moduleOf(STATE, { ...unset, ...settings?.state, ...current });
}
