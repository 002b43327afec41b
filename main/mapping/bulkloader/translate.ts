// Makes a mapping of one transformer. What stands in the way of one direction does not stop the other.
import type { BulkloaderSettings } from '../../../common/bulkloader.ts';
import type { OutputRule } from '../../../common/conversions.ts';
import { KEY_COLUMN, type Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import { inBraces } from '../python/formatting.ts';
import { fail } from '../python/text.ts';
import type { Config, Transformer } from './config.ts';
import { RECORD_NUMBER } from './connectors.ts';
import { importsOf } from './environment.ts';
import { enclosed, literal } from './expressions.ts';
import { type Obstacle, Translator } from './translator.ts';

export interface Translation {
  readonly mapping: Mapping;
  readonly obstacles: readonly Obstacle[];
}

/** As a record holds them: each column once, and in the order of `column_list`, whose other columns are empty. */
function arranged(
  outputs: readonly OutputRule[],
  listed: readonly string[] | undefined,
  translator: Translator,
): OutputRule[] {
  const byColumn = new Map(outputs.map((rule) => [rule.column, rule]));
  const unlisted = listed && [...byColumn.keys()].find((column) => !listed.includes(column));
  if (unlisted !== undefined)
    translator.obstruct('download', ['connector_options', 'column_list'], { code: 'notInColumnList', name: unlisted });
  return listed?.map((column) => byColumn.get(column) ?? { column, value: '' }) ?? [...byColumn.values()];
}

/** A field with a format of its own, such as `%(name)-20s`, gets a column that is formatted so. */
function withTemplate(template: string, outputs: OutputRule[]): string {
  return inBraces(template, (name, format) => {
    const rule = outputs.find(({ column }) => column === name) ?? fail('%', name);
    if (format === '%s') return name;
    const source = rule.python ?? (rule.part ? 'transform.key_id_or_name_as_string' : fail('%', format));
    const column = `${name} ${outputs.length}`;
    outputs.push({ column, from: rule.from, python: `longshore.with_format(${literal(format)}, ${enclosed(source)})` });
    return column;
  });
}

function noteFunctions(transformer: Transformer, translator: Translator): void {
  const { connector, model, post_import_function: afterImport, post_export_function: afterExport } = transformer;
  const { source, writing } = translator.connection;
  if (model !== undefined)
    for (const direction of ['upload', 'download'] as const)
      translator.obstruct(direction, ['model'], { code: 'ownModel', model });
  if (!source)
    translator.obstruct('upload', ['connector'], { code: writing ? 'connectorOnlyWrites' : 'ownConnector', connector });
  if (!writing) translator.needHook('download', ['connector'], connector, 'output');
  if (afterImport !== undefined) translator.needHook('upload', ['post_import_function'], afterImport, 'record');
  if (afterExport !== undefined)
    translator.needHook('download', ['post_export_function'], afterExport, 'downloadRecord');
}

function sortKeyOf({ sort_key_from_entity: source }: Transformer, translator: Translator): string | undefined {
  if (source === undefined) return undefined;
  const place = ['sort_key_from_entity'];
  const found = translator.resolve(source, place, (name) => name);
  if (typeof found !== 'string') return source;
  translator.obstruct('download', place, { code: 'ownSortKey', name: found }, 'output');
  return undefined;
}

export const kindOf = ({ kind, model }: Transformer): string => kind ?? model!.split('.').at(-1)!;

export function translate(config: Config, at: number, settings: BulkloaderSettings = {}): Translation {
  const transformer = config.transformers[at]!;
  const imports = importsOf(config.python_preamble);
  const translator = new Translator(config, at, imports);
  noteFunctions(transformer, translator);
  const { source, writing } = translator.connection;
  const isXml = source?.format === 'xml';

  const items = transformer.property_map.map((item, place) => ({ item, place: ['property_map', place] }));
  const seen = new Set<string>();
  for (const { item, place } of items)
    translator.blame(place, () => {
      if (seen.size === seen.add(item.property).size)
        throw new Failure({ code: 'repeatedProperty', name: item.property });
    });
  const keyed = items.find(({ item }) => item.property === KEY_COLUMN);
  const key = translator.key(keyed?.item, keyed?.place ?? []);
  const properties = items.flatMap(({ item, place }) =>
    item === keyed?.item ? [] : [translator.property(item, place, isXml)],
  );

  const listed = writing?.format === 'csv' ? transformer.connector_options.column_list : undefined;
  const output = arranged(
    items.flatMap(({ item, place }) => translator.outputs(item, place, isXml)),
    listed,
    translator,
  );
  const template = translator.blame(
    ['connector_options', 'template'],
    () => writing?.template && withTemplate(writing.template, output),
  );
  const sortKey = sortKeyOf(transformer, translator);
  const isNumbered = JSON.stringify(transformer.property_map).includes(RECORD_NUMBER);

  // A hook may want only what is below its element, and then the element is no column.
  const hooked = isXml ? properties.flatMap(({ hook, from }) => (hook && from) || []) : [];

  const mapping: Mapping = {
    source: source && {
      ...source,
      ...(hooked.length > 0 && { optionalColumns: hooked }),
      ...(isNumbered && { numberedAs: translator.connection.columnOf(RECORD_NUMBER) }),
    },
    kind: kindOf(transformer),
    key,
    properties,
    others: 'skip',
    output,
    outputOnly: true,
    writing: writing && { ...writing, ...(template && { template }) },
    bulkloader: {
      ...settings,
      ...(sortKey && { sortKey }),
      ...(Object.keys(imports).length > 0 && { imports }),
      ...(translator.hooks.size > 0 && { hooks: [...translator.hooks] }),
    },
  };
  return { mapping, obstacles: translator.obstacles };
}
