// The mapping that a download is written by, and the one that reads its file back.
import type { OutputRule, Shape } from '../../../common/conversions.ts';
import {
  columnsOfKey,
  columnsUsed,
  CONVERSIONS,
  isConverted,
  isList,
  type Mapping,
  PROPERTY_TYPES,
  type PropertyRule,
  type PropertyType,
} from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import { nameColumns } from '../../formats/csv/header.ts';
import type { Capacity } from '../../formats/writers.ts';
import { type Census, type ColumnChoice, mappingForDownload } from '../census.ts';
import { columnSpooledAs, compileFormat, spooledName } from './columns.ts';
import { isNumberFormat } from './number-format.ts';

const LIST_SEPARATOR = ';';

/** All that decides a download's columns. It survives JSON. */
export interface Shaping {
  readonly mapping?: Mapping | undefined;
  readonly choice: ColumnChoice;
  readonly shape?: Shape | undefined;
  /** The user has named a folder for blobs, so every blob goes there. */
  readonly filesEveryBlob?: boolean | undefined;
}

export const outputRules = ({ mapping, shape }: Pick<Shaping, 'mapping' | 'shape'>): OutputRule[] => [
  ...(mapping?.output ?? []),
  ...[...new Set(shape?.follow)].map((column) => ({ column })),
];

/** Stored values have been through the steps already, so a rule keeps only what says how they are spelled. */
function plainRule(rule: PropertyRule, isShared: (column: string) => boolean): PropertyRule {
  if (!isConverted(rule)) return rule;
  return {
    ...rule,
    ...Object.fromEntries(CONVERSIONS.map((option) => [option, undefined])),
    from: rule.from === undefined || isShared(rule.from) ? undefined : rule.from,
    ...(isList(rule) && !rule.list && { split: rule.split ?? LIST_SEPARATOR }),
    ...(rule.parent && { kind: undefined, by: undefined }),
  };
}

function plainMapping({ join: _, filter: __, output: ___, outputOnly, ...mapping }: Mapping): Mapping {
  if (outputOnly) return { kind: mapping.kind, key: 'auto', properties: [] };
  const used = columnsUsed(mapping);
  const isShared = (column: string): boolean => used.indexOf(column) !== used.lastIndexOf(column);
  const taken = new Set([mapping.key, ...(mapping.parent ?? [])].flatMap(columnsOfKey));
  const plain = mapping.properties.map((rule) => plainRule(rule, isShared));
  for (const [at, rule] of plain.entries()) if (rule === mapping.properties[at]) taken.add(rule.from ?? rule.name);
  // A derived property may be named like the column that another is written to.
  const properties = plain.map((rule, at) => {
    if (rule === mapping.properties[at]) return rule;
    const from = nameColumns([...taken, rule.from ?? rule.name]).at(-1)!;
    taken.add(from);
    return { ...rule, from };
  });
  return {
    ...mapping,
    key:
      mapping.key !== 'auto' && 'from' in mapping.key && 'steps' in mapping.key
        ? { ...mapping.key, steps: undefined }
        : mapping.key,
    parent: mapping.parent?.map((rule) => ({ ...rule, steps: undefined })),
    properties,
  };
}

function shaped(rule: PropertyRule, { shape = {} }: Shaping): PropertyRule {
  const { name, type } = rule;
  const usual = type === 'timestamp' ? shape.dateFormat : type === 'double' ? shape.numberFormat : undefined;
  const outputFormat = shape.formats?.find(({ property }) => property === name)?.format ?? usual ?? rule.outputFormat;
  const isNumber = type === 'integer' || type === 'double';
  const fits =
    outputFormat !== undefined &&
    rule.split === undefined &&
    (isNumberFormat(outputFormat) ? isNumber : type === 'timestamp');
  return {
    ...rule,
    outputFormat: fits ? outputFormat : undefined,
    ...(fits && !isNumber && { zone: shape.zone ?? rule.zone }),
    ...(isNumber &&
      (fits || (type === 'double' && shape.decimal)) && { decimal: shape.decimal ?? rule.decimal ?? 'point' }),
  };
}

export const isFiled = (rule: PropertyRule, { filesEveryBlob }: Shaping): boolean =>
  rule.encoding === 'file' || (filesEveryBlob === true && rule.type === 'blob');

/** The user's mapping, or else one that suits what was fetched, with a rule for each output column. */
export function downloadMapping(shaping: Shaping, kind: string, census: Census, capacity: Capacity): Mapping {
  const { mapping: own, choice, filesEveryBlob } = shaping;
  const counts = new Map(census.properties);
  const stored = { ...census, properties: census.properties.filter(([name]) => columnSpooledAs(name) === undefined) };
  const base = own ? { ...plainMapping(own), kind } : mappingForDownload(kind, stored, choice, capacity);
  const zone = own?.source?.zone;
  const properties = base.properties.map((rule) => {
    const isFile = own ? isFiled(rule, shaping) : filesEveryBlob && counts.get(rule.name)?.blob;
    return shaped(
      { ...(zone && rule.type === 'timestamp' && { zone }), ...rule, ...(isFile && { encoding: 'file' as const }) },
      shaping,
    );
  });

  const taken = new Set(columnsUsed(base));
  const outputs = outputRules(shaping).map(({ column, from = column, exact, list, python }) => {
    if (taken.has(column) && own) throw new Failure({ code: 'repeatedColumn', name: column });
    // A stored property of the same name is known only at the end, which is too late to refuse.
    const header = taken.has(column) ? nameColumns([...taken, column]).at(-1)! : column;
    taken.add(header);
    const named = { name: spooledName(column), from: header, embed: false };
    if (exact) return { type: 'json' as const, ...own?.properties.find(({ name }) => name === from), ...named };
    // Nothing reads these back, so text is written as it is, even where it looks like Datastore's own JSON.
    const plain = { ...named, typed: false };
    if (python !== undefined) return { ...plain, type: 'string' as const, list };
    const as = (type: PropertyType): PropertyRule => ({ ...shaped({ name: column, type }, shaping), ...plain });
    const types = PROPERTY_TYPES.filter((type) => counts.get(named.name)?.[type]);
    if (types.join() === 'integer,double' && as('double').outputFormat) return as('double');
    return as(types.length === 1 ? types[0]! : 'string');
  });
  return { ...base, properties: [...properties, ...outputs] };
}

/** Dates are read as they were written. Output columns cannot be run backwards and indexes are made afresh, so both are skipped. */
export function readingBack(mapping: Mapping): Mapping {
  const { stored = [], added = [] } = Object.groupBy(mapping.properties, ({ name }) =>
    columnSpooledAs(name) === undefined && !mapping.indexes?.some((rule) => rule.name === name) ? 'stored' : 'added',
  );
  if (stored.length === 0 && mapping.key === 'auto') return { ...mapping, properties: [], others: 'infer' };
  const properties = stored.map((rule) => ({
    ...rule,
    format: rule.type === 'timestamp' ? rule.outputFormat : undefined,
  }));
  return {
    ...mapping,
    properties,
    ...(added.length > 0 && { skip: [...(mapping.skip ?? []), ...added.map(({ from }) => from!)] }),
  };
}

/** Refuses a format that is misspelt or could not be used, before anything is read. */
export function checkShaping(shaping: Shaping): void {
  const { dateFormat, numberFormat, formats = [] } = shaping.shape ?? {};
  const refuse = (pattern: string): never => {
    throw new Failure({ code: 'badOutputFormat', pattern });
  };
  if (dateFormat !== undefined && isNumberFormat(dateFormat)) refuse(dateFormat);
  if (numberFormat !== undefined && !isNumberFormat(numberFormat)) refuse(numberFormat);
  for (const rule of shaping.mapping?.properties ?? [])
    if (rule.outputFormat !== undefined && !shaped(rule, { ...shaping, shape: undefined }).outputFormat)
      refuse(rule.outputFormat);
  const own = shaping.mapping?.properties.map(({ outputFormat }) => outputFormat) ?? [];
  for (const format of [dateFormat, ...formats.map((each) => each.format), ...own]) compileFormat({ format });
  downloadMapping(shaping, '', { entities: 0, properties: [] }, { sorts: [] });
}
