// Properties whose rules do more than read a column as a type.
import { isConverted, isList, type PropertyRule } from '../../../common/mapping.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import { checkValue } from '../../datastore/limits.ts';
import { makeValue, type Value } from '../../datastore/values.ts';
import { type Cells, SORT, sortAt } from '../../formats/records.ts';
import type { CellContext } from '../cells/converters.ts';
import { cellReader, type SortedCell, whenBlank } from '../cells/sorted.ts';
import { isTypedCell } from '../cells/typed.ts';
import { converterHook, rowOf } from '../hooks/calls.ts';
import { compileKey } from '../keys.ts';
import type { Attached } from './attached.ts';
import { exchangeBlobs, readBlobFile } from './blob-files.ts';
import { compileTemplate, itemsOfCell, textAt, textOfCell } from './cell-text.ts';
import { compilePattern } from './patterns.ts';
import { compileSteps } from './steps.ts';

type Result = Value | Problem | undefined;
type Convert = (cells: Cells) => Result;

export interface Setting {
  readonly columns: readonly string[];
  readonly place: (column: string) => number;
  readonly context: CellContext;
  readonly attached: Attached | undefined;
}

const RIVALS = [
  ['from', 'value', 'template', 'items', 'latitude'],
  ['split', 'findAll', 'items'],
  ...(['steps', 'default', 'hook', 'findAll'] as const).map((option) => ['latitude', option] as const),
] as const;

export const isAdjusted = (rule: PropertyRule): boolean => rule.encoding === 'file' || isConverted(rule);

function checkRule(rule: PropertyRule): void {
  for (const rivals of RIVALS) {
    const options = rivals.filter((option) => rule[option] !== undefined);
    if (options.length > 1) throw new Failure({ code: 'rivalOptions', name: rule.name, options });
  }
  if (rule.parent && (rule.type !== 'key' || !rule.kind))
    throw new Failure({ code: 'parentNeedsKind', name: rule.name });
}

function sourceOf(
  { name, from = name, value, template, typed }: PropertyRule,
  { place }: Setting,
): (cells: Cells) => SortedCell {
  if (value !== undefined) return () => [value, SORT.loose];
  if (template !== undefined) {
    const fill = compileTemplate(template, (column) => {
      const at = place(column);
      return (cells: Cells) => textAt(cells, at);
    });
    const blank = compileTemplate(template, () => () => '')(undefined);
    const hasColumns = blank.length < template.replace(/\{\{|\}\}/g, '.').length;
    // With every column empty, the template's own text says nothing.
    return (cells) => {
      const text = fill(cells);
      return [hasColumns && text === blank ? '' : text, SORT.loose];
    };
  }
  const at = place(from);
  return (cells) => [cells[at]!, typed && isTypedCell(cells[at]!) ? SORT.exact : sortAt(cells, at)];
}

/** A cell that the steps leave alone keeps all that its format says of it. */
function changer({ steps }: PropertyRule): (cell: SortedCell) => SortedCell {
  const change = compileSteps(steps);
  return (cell) => {
    const before = textOfCell(cell);
    const after = change(before);
    return after === before ? cell : [after, SORT.loose];
  };
}

/** Text from the mapping itself is the same in every file, so the plain spelling of a number or a date comes first. */
function constantOf(rule: PropertyRule, text: string, context: CellContext): Result {
  const plain = cellReader({ ...rule, decimal: 'point', format: undefined }, { ...context, dateFormat: undefined });
  const first = rule.format ? cellReader(rule, context)(text, SORT.loose) : undefined;
  const readings = [first, plain(text, SORT.loose), cellReader(rule, context)(text, SORT.loose)];
  const value = readings.find((each) => each && !('code' in each));
  if (!value && text.trim() !== '')
    throw new Failure({ code: 'badConstant', name: rule.name, value: text, type: rule.type });
  return value;
}

/** Reads one value, by way of the rule's hook if it has one. */
function valueReader(
  rule: PropertyRule,
  { context, attached, columns }: Setting,
): (cell: SortedCell, cells: Cells) => Result {
  const read = cellReader(rule, context);
  if (rule.hook === undefined) return (cell) => read(...cell);
  const hook = converterHook(attached?.hooks, rule, context.partition);
  return (cell, cells) => {
    const given = hook(textOfCell(cell), rowOf(columns, cells));
    return typeof given === 'string' ? read(given, SORT.loose) : given;
  };
}

function single(rule: PropertyRule, setting: Setting): Convert {
  const source = sourceOf(rule, setting);
  const change = changer(rule);
  const read = valueReader(rule, setting);
  const fallback =
    rule.default === undefined || rule.hook ? undefined : constantOf(rule, rule.default, setting.context);
  return (cells) => {
    const cell = change(source(cells));
    if (rule.default === undefined || textOfCell(cell).trim() !== '') return read(cell, cells);
    return fallback ?? read([rule.default, SORT.loose], cells);
  };
}

function list(rule: PropertyRule, setting: Setting): Convert {
  const { items, split, findAll, type } = rule;
  const places = items?.map(setting.place);
  const source = places ? (): SortedCell => ['', SORT.loose] : sourceOf(rule, setting);
  const pattern = findAll === undefined ? undefined : compilePattern(findAll);
  const cut = (cell: SortedCell): SortedCell[] => {
    const text = textOfCell(cell);
    const parts = pattern?.all(text) ?? (split === undefined ? undefined : text.split(split));
    return parts?.map((part) => [part, SORT.loose]) ?? [cell];
  };
  const change = changer(rule);
  const read = valueReader(
    { ...rule, split: undefined, list: false, empty: type === 'string' ? 'keep' : 'null' },
    setting,
  );
  const whole = cellReader({ ...rule, list: true }, setting.context);
  const isFilled = (cell: SortedCell): boolean => textOfCell(cell).trim() !== '';

  return (cells) => {
    const cell = source(cells);
    if (cell[1] === SORT.exact && !rule.steps && !rule.hook && !pattern && isFilled(cell)) return whole(...cell);
    const held = itemsOfCell(cell);
    const own = places
      ? places.map((at) => change([cells[at]!, sortAt(cells, at)])).filter(isFilled)
      : (held ?? [cell].filter(isFilled)).flatMap(cut).map(change);
    const parts =
      own.length === 0 && rule.default
        ? pattern
          ? [[rule.default, SORT.loose] as const]
          : cut([rule.default, SORT.loose])
        : own;
    if (parts.length === 0 && !held) return whenBlank({ ...rule, list: true }, cell[1]);
    const values = parts.flatMap((part) => read(part, cells) ?? []);
    const problem = values.find((value) => 'code' in value);
    const array = makeValue('array', values as Value[]);
    return problem ?? checkValue(array) ?? array;
  };
}

/** Puts the rule's ancestors before each key that has only its own element so far. */
function withParents(convert: Convert, { kind, parent }: PropertyRule, { place }: Setting): Convert {
  const pathOf = compileKey({ kind: kind!, parent, key: 'auto', properties: [] }, place);
  const extend = (value: Value, cells: Cells): Value | Problem => {
    if (value.type === 'array') {
      const items = value.value.map((item) => extend(item, cells));
      return items.find((item) => 'code' in item) ?? makeValue('array', items as Value[]);
    }
    if (value.type !== 'key' || value.value.path.length > 1) return value;
    const path = pathOf(cells);
    if ('problem' in path) return path.problem;
    const key = makeValue('key', { ...value.value, path: path.with(-1, value.value.path[0]!) }, value.indexed);
    return checkValue(key) ?? key;
  };
  return (cells) => {
    const value = convert(cells);
    return !value || 'code' in value ? value : extend(value, cells);
  };
}

function withFiles(convert: Convert, rule: PropertyRule, { attached }: Setting): Convert {
  const folder = attached?.blobs;
  if (folder === undefined) throw new Failure({ code: 'blobsNeeded', name: rule.name });
  const read = (name: Uint8Array): Uint8Array | Problem => readBlobFile(folder, Buffer.from(name).toString().trim());
  return (cells) => {
    const named = convert(cells);
    const value = !named || 'code' in named ? named : exchangeBlobs(named, isList(rule), read);
    return !value || 'code' in value ? value : (checkValue(value) ?? value);
  };
}

export function adjustedProperty(rule: PropertyRule, setting: Setting): Convert {
  checkRule(rule);
  const isFixed = rule.value !== undefined && !rule.steps && !rule.hook && !rule.findAll && rule.default === undefined;
  const fixed = isFixed ? constantOf(rule, rule.value!, setting.context) : undefined;
  const read = isFixed ? (): Result => fixed : (isList(rule) ? list : single)(rule, setting);
  const convert = rule.parent ? withParents(read, rule, setting) : read;
  return rule.encoding === 'file' ? withFiles(convert, rule, setting) : convert;
}
