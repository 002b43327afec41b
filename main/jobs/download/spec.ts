import path from 'node:path';
import { withSourcesStored } from '../../../common/derived.ts';
import type { OutputEncoding } from '../../../common/encodings.ts';
import {
  formatNamed,
  isDatabaseUrl,
  isDelimited,
  OUTPUT_FORMATS,
  type OutputFormat,
  splitName,
} from '../../../common/formats.ts';
import { KEY_COLUMN, type Mapping, columnsOfKey } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import type { DownloadRequest } from '../../../common/selection.ts';
import { partitionOf } from '../../../common/target.ts';
import { type Writing, writingOf } from '../../../common/writing.ts';
import { formatOf } from '../../formats/index.ts';
import type { ColumnChoice } from '../../mapping/census.ts';
import { type Attached, hasHook } from '../../mapping/conversions/attached.ts';
import { routeOf } from '../../mapping/conversions/embedding.ts';
import { mappingFileBeside } from '../../mapping/mapping-file.ts';
import { checkShaping, readingBack, type Shaping } from '../../mapping/output/download-mapping.ts';
import { compileReshaping } from '../../mapping/output/reshape.ts';
import type { SelectionSpec } from '../scan/selected.ts';

export interface Output {
  readonly file: string;
  readonly kinds: readonly string[];
}

export interface DownloadSpec extends SelectionSpec, Shaping {
  readonly type: 'download';
  /** As they were asked for. */
  readonly file: string;
  readonly format: DownloadRequest['format'];
  readonly outputs: readonly Output[];
  /** Undefined for Datastore's own JSON, and where a hook makes the output. */
  readonly style: (Writing & { readonly encoding: OutputEncoding }) | undefined;
  readonly attached?: Attached | undefined;
  readonly overwrite: boolean;
  readonly append?: boolean | undefined;
}

export const isToDatabase = ({ style }: DownloadSpec): boolean => style?.format === 'sql';

/** A table has one header, so several kinds make several files: out.csv becomes out.Shop.csv and out.Item.csv. */
function outputsOf(file: string, kinds: readonly string[], format: OutputFormat): Output[] {
  if (kinds.length === 1 || format === 'sql') return kinds.map((kind) => ({ file, kinds: [kind] }));
  const { stem: name, ending } = splitName(path.basename(file));
  const taken = new Set<string>();
  return kinds.map((kind) => {
    const stem = Array.from(kind.replace(/[^\p{L}\p{N}_-]/gu, '_'))
      .slice(0, 40)
      .join('');
    let unique = stem;
    // Some file systems ignore letter case.
    for (let repeat = 2; taken.has(unique.toLowerCase()); repeat++) unique = `${stem}_${repeat}`;
    taken.add(unique.toLowerCase());
    return { file: path.join(path.dirname(file), `${name}.${unique}${ending}`), kinds: [kind] };
  });
}

function choiceOf({ mapping, columns, omit }: Pick<DownloadRequest, 'mapping' | 'columns' | 'omit'>): ColumnChoice {
  if (!mapping) return { columns, omit };
  const names = [
    ...(columnsOfKey(mapping.key).length > 0 ? [KEY_COLUMN] : []),
    ...mapping.properties.map((rule) => routeOf(rule)[0]!),
  ];
  return { columns: names.map((property) => ({ property, header: property })), omit: 'others' };
}

/** A mapping's own way of writing holds, unless the request or the file's name asks for another format. */
function withMappingsWriting(request: Omit<DownloadRequest, 'pace'>): typeof request {
  const { writing } = request.mapping ?? {};
  const asked = request.format ?? formatNamed(request.file);
  const isOwn = writing && (asked === undefined || asked === (writing.format ?? asked));
  return isOwn ? { ...request, ...writing, ...writingOf(request) } : request;
}

export function downloadSpec(
  given: Omit<DownloadRequest, 'pace'>,
  count: number | undefined,
  attached?: Attached,
): DownloadSpec {
  const request = withMappingsWriting(given);
  const mapping = request.mapping && withSourcesStored(request.mapping);
  const { kinds, where, shape, overwrite = false, append } = request;
  const isServer = isDatabaseUrl(request.file);
  const file = isServer ? request.file : path.resolve(request.file);
  const byHook = !isServer && hasHook(attached, 'output');
  const format = isServer ? 'sql' : byHook ? 'entities' : formatOf(file, request.format, OUTPUT_FORMATS);
  if (format === 'sql' && /\.gz$/i.test(file)) throw new Failure({ code: 'compressedDatabase' });
  if (format !== 'sql' && append) throw new Failure({ code: 'appendNeedsTable' });
  if (/\.(?:bz2|zst|zip)$/i.test(file)) throw new Failure({ code: 'onlyGzip', file });
  const { records, sheet, table, ...source } = mapping?.source ?? {};
  const isSameFormat = (source.format ?? format) === format;
  const isText = format !== 'xlsx' && format !== 'sql';
  const style = {
    ...writingOf(isSameFormat ? { records, sheet, table } : {}),
    ...writingOf(request),
    format,
    encoding: isText
      ? (request.encoding ?? (isSameFormat || isDelimited(format) ? source.encoding : undefined) ?? 'utf-8')
      : 'utf-8',
    delimiter: request.delimiter ?? source.delimiter ?? (format === 'tsv' ? '\t' : ','),
  };
  if (!isText && request.encoding && request.encoding !== 'utf-8') throw new Failure({ code: 'onlyUtf8', format });
  const headers = request.columns?.map(({ header }) => header) ?? [];
  const repeated = headers.find((header, at) => headers.indexOf(header) !== at);
  if (repeated !== undefined) throw new Failure({ code: 'repeatedProperty', name: repeated });
  const isTable = format !== 'entities';
  const hasFormats = (shape?.dateFormat ?? shape?.numberFormat ?? shape?.formats?.[0]) !== undefined;
  if (!isTable && (hasFormats || (attached?.blobs && !byHook))) throw new Failure({ code: 'needsTable' });
  const shaping = {
    choice: choiceOf({ ...request, mapping }),
    mapping,
    shape,
    filesEveryBlob: request.attachments?.blobs !== undefined,
  };
  checkShaping(shaping);
  compileReshaping(shaping, partitionOf(request.target), attached);
  return {
    type: 'download',
    kinds,
    where,
    search: request.search,
    count,
    file,
    format: request.format,
    outputs: isTable ? outputsOf(file, kinds, format) : [{ file, kinds }],
    style: isTable ? style : undefined,
    ...shaping,
    attached,
    overwrite,
    append,
  };
}

/** A bulk loader's config reads its own files back. */
export const leavesMapping = ({ style, mapping }: DownloadSpec): boolean =>
  style !== undefined && style.format !== 'text' && !mapping?.bulkloader;

/** Every file that the job will write. */
export function filesOf(spec: DownloadSpec): string[] {
  if (isToDatabase(spec)) return [];
  return spec.outputs.flatMap(({ file }) => (leavesMapping(spec) ? [file, mappingFileBeside(file)] : [file]));
}

export function mappingBeside(mapping: Mapping, typed: ReadonlySet<string>, source: Reading | undefined): Mapping {
  const properties = mapping.properties.map((rule) => (typed.has(rule.name) ? { ...rule, typed: true } : rule));
  return readingBack({ ...mapping, source, properties });
}
