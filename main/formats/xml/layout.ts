// Turns a row into an element. A column named by a path is written at that path wherever it would be read back the same.
import { type Cells, SORT } from '../records.ts';
import { escapeAttribute, escapeText, isBlank, OWN_DECLARATION } from './names.ts';

type Value = string | readonly string[] | undefined;
type Spell = (name: string) => string;

interface Shape {
  readonly tag: string;
  /** The column of its own text. */
  text: number | undefined;
  readonly attributes: { readonly tag: string; readonly column: number }[];
  readonly elements: Map<string, Shape>;
  /** Every column in it or below it. */
  readonly columns: number[];
}

const PATH = /^(?:[^/@][^/]*\/){0,20}(?:[^/@][^/]*|@[^/]+)$/;
const INDENT = '  ';

const emptyShape = (tag: string): Shape => ({ tag, text: undefined, attributes: [], elements: new Map(), columns: [] });

function shapeOf(tag: string, names: readonly string[], spell: Spell): Shape {
  const record = emptyShape(tag);
  const taken = new Set(names);
  for (const [column, name] of names.entries()) {
    const path = name.split('/');
    const attribute = path.at(-1)!.startsWith('@') ? path.pop()!.slice(1) : undefined;
    // An element with both text and elements would be read as one piece of text.
    const isUnderText = path.some((_, at) => at > 0 && taken.has(path.slice(0, at).join('/')));
    const isPath = PATH.test(name) && !isUnderText;
    let shape = record;
    for (const step of isPath ? path : [name]) {
      shape = shape.elements.getOrInsertComputed(step, () => emptyShape(spell(step)));
      shape.columns.push(column);
    }
    if (isPath && attribute !== undefined) shape.attributes.push({ tag: spell(attribute), column });
    else shape.text = column;
  }
  return record;
}

function leaf(tag: string, value: Value, indent: string): string {
  if (value === undefined) return '';
  if (typeof value === 'string')
    return value === '' ? `${indent}<${tag}/>\n` : `${indent}<${tag}>${escapeText(value)}</${tag}>\n`;
  if (value.length > 1) return value.map((item) => leaf(tag, item, indent)).join('');
  return `${indent}<${tag}${OWN_DECLARATION} longshore:items="${value.length}">${escapeText(value[0] ?? '')}</${tag}>\n`;
}

const valuesOf = (cells: Cells): Value[] =>
  cells.map((cell, at) => {
    const sort = cells.sorts?.[at];
    if (sort === SORT.absent) return undefined;
    return sort === SORT.list ? (JSON.parse(cell) as string[]) : cell;
  });

export function elementLayout(
  tag: string,
  names: readonly string[],
  spell: Spell,
  depth: number,
): (cells: Cells) => string {
  const record = shapeOf(tag, names, spell);
  const recordIndent = INDENT.repeat(depth);
  /** Values that have no place on their path. They go straight under the record, with the path as an escaped name. */
  let displaced = '';

  /** How many times to write an element whose columns are aligned lists, or 0 if they are not. */
  function repeatsOf({ columns, text, attributes, elements }: Shape, values: readonly Value[]): number {
    if (text === undefined && attributes.length === 0 && elements.size === 1) return 0;
    const present = columns.map((column) => values[column]).filter((value) => value !== undefined);
    const length = present[0]?.length ?? 0;
    return length > 1 && present.every((value) => typeof value !== 'string' && value.length === length) ? length : 0;
  }

  function element(shape: Shape, values: readonly Value[], indent: string, isRepeat = false): string {
    const text = shape.text === undefined ? undefined : values[shape.text];
    if (shape !== record && shape.attributes.length === 0 && shape.elements.size === 0)
      return leaf(shape.tag, text, indent);

    const hasBlank = (column: number): boolean => [values[column] ?? []].flat().some(isBlank);
    const repeats = shape === record || isRepeat ? 0 : repeatsOf(shape, values);
    if (repeats > 0 && !textsWithAttributes(shape).some(hasBlank)) {
      return Array.from({ length: repeats }, (_, item) => {
        const row: Value[] = [];
        for (const column of shape.columns) row[column] = values[column]?.[item];
        return element(shape, row, indent, true);
      }).join('');
    }

    // Beside attributes, blank text is read as no text.
    const standsAlone = text !== undefined && (typeof text !== 'string' || isBlank(text));
    let attributes = '';
    for (const { tag: name, column } of shape.attributes) {
      const value = values[column];
      if (typeof value === 'string' && !standsAlone) attributes += ` ${name}="${escapeAttribute(value)}"`;
      else if (value !== undefined) displaced += leaf(spell(names[column]!), value, recordIndent + INDENT);
    }
    if (standsAlone) return leaf(shape.tag, text, indent);
    if (text !== undefined) return `${indent}<${shape.tag}${attributes}>${escapeText(text)}</${shape.tag}>\n`;

    let inside = '';
    for (const child of shape.elements.values()) inside += element(child, values, indent + INDENT);
    if (shape === record) inside += displaced;
    if (inside) return `${indent}<${shape.tag}${attributes}>\n${inside}${indent}</${shape.tag}>\n`;
    return attributes || shape === record ? `${indent}<${shape.tag}${attributes}/>\n` : '';
  }

  return (cells) => {
    displaced = '';
    return element(record, valuesOf(cells), recordIndent);
  };
}

const textsWithAttributes = ({ text, attributes, elements }: Shape): number[] => [
  ...(text !== undefined && attributes.length > 0 ? [text] : []),
  ...[...elements.values()].flatMap(textsWithAttributes),
];

export function attributeLayout(
  tag: string,
  names: readonly string[],
  spell: Spell,
  depth: number,
): (cells: Cells) => string {
  const tags = names.map(spell);
  return (cells) => {
    const attributes = cells.map((cell, at) =>
      cells.sorts?.[at] === SORT.absent ? '' : ` ${tags[at]!}="${escapeAttribute(cell)}"`,
    );
    return `${INDENT.repeat(depth)}<${tag}${attributes.join('')}/>\n`;
  };
}

/** The tags around the records. */
export function enclosure(tags: readonly string[], rootAttributes: string): [string, string] {
  return [
    tags.map((tag, at) => `${INDENT.repeat(at)}<${tag}${at === 0 ? rootAttributes : ''}>\n`).join(''),
    tags
      .map((tag, at) => `${INDENT.repeat(at)}</${tag}>\n`)
      .toReversed()
      .join(''),
  ];
}
