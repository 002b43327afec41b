import { formatKeyPath } from '../../common/key-path.ts';
import { columnsOfProperty, isWholePath, type Mapping, type PropertyRule } from '../../common/mapping.ts';
import { sameValue } from '../datastore/same-content.ts';
import { type Entity, makeValue, type Partition, type Value } from '../datastore/values.ts';
import { type Cells, SORT, type Sort, withSorts } from '../formats/records.ts';
import type { Capacity, Column } from '../formats/writers.ts';
import { coordinateText, plainText } from './cells/plain.ts';
import { type SortedCell, whenBlank } from './cells/sorted.ts';
import { isTypedCell, typedCell } from './cells/typed.ts';
import { compileFormat, writtenValue } from './output/columns.ts';

export interface Renderer {
  readonly columns: readonly Column[];
  readonly render: (entity: Entity) => Cells;
  /** The properties that have needed a typed cell so far. */
  readonly typed: Set<string>;
}

interface RenderedColumn extends Column {
  readonly cell: (entity: Entity) => SortedCell;
}

interface Rendering {
  readonly home: Partition;
  readonly capacity: Capacity;
  readonly typed: Set<string>;
}

/** The first of these sorts that the format has. */
const sortAmong = ({ sorts }: Capacity, ...wanted: Sort[]): Sort =>
  wanted.find((sort) => sorts.includes(sort)) ?? SORT.loose;

/** The ways in which a format can write a cell with no text. */
function blankSorts({ sorts }: Capacity): Sort[] {
  const own = [SORT.absent, SORT.null, SORT.text].filter((sort) => sorts.includes(sort));
  return sorts.includes(SORT.null) ? own : [...own, SORT.loose];
}

/** JSON with what the format cannot hold as escapes. */
function escaper({ unfit }: Capacity): (json: string) => string {
  if (!unfit) return (json) => json;
  const each = new RegExp(unfit, `${unfit.flags.replace('g', '')}g`);
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return (json) => json.replace(each, (found) => found.replace(/[^]/g, escape));
}

const holds = ({ unfit }: Capacity, text: string): boolean => !unfit || text.search(unfit) < 0;

/** Keys made from a template or a hash cannot be taken apart again, and have no column. */
function keyColumns({ key, parent = [] }: Mapping, { capacity, home }: Rendering): RenderedColumn[] {
  const text = sortAmong(capacity, SORT.text);
  if (isWholePath(key)) {
    const escaped = escaper(capacity);
    const cell = (entity: Entity): SortedCell => {
      const spelled = formatKeyPath(entity.key!.path);
      return [holds(capacity, spelled) ? spelled : escaped(typedCell(makeValue('key', entity.key!), home)), text];
    };
    return [{ name: key.from, type: 'key', cell }];
  }
  const literal = sortAmong(capacity, SORT.literal, SORT.text);
  return [...parent, key].flatMap((rule, depth, rules): RenderedColumn[] => {
    if (rule === 'auto' || 'template' in rule || 'hash' in rule) return [];
    const skipped = 'prefix' in rule && rule.prefix ? /^[\da-f]{4}-/ : /^/;
    const cell = (entity: Entity): SortedCell => {
      const id = entity.key!.path.at(depth - rules.length)?.id ?? '';
      return typeof id === 'string' ? [id.replace(skipped, ''), text] : [String(id), literal];
    };
    return [{ name: rule.from, type: rule.type === 'id' && !rule.prefix ? 'integer' : 'string', cell }];
  });
}

/** The cell that a rule reads back as exactly the value, in Datastore's own JSON if nothing plainer will do. */
function valueWriter(
  rule: PropertyRule,
  { home, capacity, typed }: Rendering,
): (value: Value | undefined) => SortedCell {
  const { type, split, list, decimal } = rule;
  const blanks = blankSorts(capacity).map((sort) => ({ cell: ['', sort] as const, value: whenBlank(rule, sort) }));
  const text = sortAmong(capacity, SORT.text);
  const literal = sortAmong(capacity, SORT.literal, SORT.text);
  const isLiteral = split === undefined && /^(?:integer|double|boolean|json)$/.test(type) && decimal !== 'comma';
  const escaped = escaper(capacity);
  const format = compileFormat({ ...rule, format: rule.outputFormat });

  const one = (value: Value): SortedCell | undefined => {
    const formatted = format(value);
    if (formatted !== undefined) return [formatted, text];
    const plain = plainText(value, rule, home);
    if (plain === undefined || !holds(capacity, plain)) return undefined;
    if (rule.typed !== false && (plain === '' || isTypedCell(plain))) return undefined;
    if (value.type === 'null' && literal === SORT.literal) return undefined;
    return [plain, isLiteral && (value.type !== 'double' || Number.isFinite(value.value)) ? literal : text];
  };
  const many = (value: Value): SortedCell | undefined => {
    const cells = value.type === 'array' && value.meaning === 0 ? value.value.map(one) : [undefined];
    if (!cells.every((cell) => cell !== undefined)) return undefined;
    if (cells.length > 0 && capacity.sorts.includes(SORT.list))
      return [JSON.stringify(cells.map(([each]) => each)), SORT.list];
    if (literal === SORT.literal && capacity.sorts.includes(SORT.absent))
      return [`[${cells.map(([each, sort]) => (sort === literal ? each : JSON.stringify(each))).join()}]`, literal];
    return cells.length === 1 ? cells[0] : undefined;
  };
  const plainly = list && split === undefined ? many : one;

  return (value) => {
    for (const blank of blanks)
      if (value && blank.value ? sameValue(value, blank.value) : value === blank.value) return blank.cell;
    const cell = value && plainly(value);
    if (cell) return cell;
    typed.add(rule.name);
    return [escaped(typedCell(value, home)), literal];
  };
}

function propertyColumns(rule: PropertyRule, rendering: Rendering): RenderedColumn[] {
  const { home, capacity } = rendering;
  const cellOf = valueWriter(rule, rendering);
  const valueIn = writtenValue(rule);
  const [name, longitude] = columnsOfProperty(rule) as [string, string?];
  if (longitude === undefined) {
    const type = (rule.split ?? rule.outputFormat) === undefined ? rule.type : 'string';
    return [{ name, type, cell: (entity) => cellOf(valueIn(entity)) }];
  }

  const literal = sortAmong(capacity, SORT.literal, SORT.text);
  const blank = sortAmong(capacity, SORT.absent, SORT.null);
  const half =
    (which: 'latitude' | 'longitude'): RenderedColumn['cell'] =>
    (entity) => {
      const value = valueIn(entity);
      if (value?.type === 'geo' && plainText(value, rule, home)) return [coordinateText(value.value[which]), literal];
      return which === 'latitude' ? cellOf(value) : ['', blank];
    };
  return [
    { name, type: 'double', cell: half('latitude') },
    { name: longitude, type: 'double', cell: half('longitude') },
  ];
}

/** The mapping run backwards: cells that it reads back as exactly the entity. */
export function compileRenderer(mapping: Mapping, home: Partition, capacity: Capacity): Renderer {
  const rendering = { home, capacity, typed: new Set<string>() };
  const all = [
    ...keyColumns(mapping, rendering),
    ...mapping.properties.flatMap((rule) => propertyColumns(rule, rendering)),
  ];
  // Where the key and a property share a column, the property's cell is the one written.
  const columns = [...new Map(all.map((column) => [column.name, column])).values()];
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    render(entity) {
      const cells: string[] = [];
      let sorts = '';
      for (const { cell } of columns) {
        const [text, sort] = cell(entity);
        cells.push(text);
        sorts += sort;
      }
      return withSorts(cells, sorts);
    },
    typed: rendering.typed,
  };
}
