/** Every format, with the extensions that name it. The first is the one that Longshore writes. */
export const EXTENSIONS = {
  csv: ['csv', 'txt', 'psv'],
  tsv: ['tsv', 'tab'],
  entities: ['entities.ndjson'],
  json: ['json'],
  ndjson: ['ndjson', 'jsonl'],
  xml: ['xml'],
  xlsx: ['xlsx', 'xlsm'],
  sql: ['sqlite', 'sqlite3', 'db'],
  text: [],
  export: ['overall_export_metadata', 'export_metadata'],
  dump: ['sql3', 'dump'],
} as const satisfies Record<string, readonly string[]>;

export type Format = keyof typeof EXTENSIONS;

const BOTH_WAYS = ['csv', 'tsv', 'xlsx', 'json', 'ndjson', 'xml', 'sql', 'entities'] as const;
export const INPUT_FORMATS = [...BOTH_WAYS, 'export', 'dump'] as const;
export const OUTPUT_FORMATS = [...BOTH_WAYS, 'text'] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const COMPRESSED_EXTENSIONS = ['gz', 'bz2', 'zst', 'zip'] as const;
export const COMPRESSED = new RegExp(`\\.(?:${COMPRESSED_EXTENSIONS.join('|')})$`, 'i');

export const isDelimited = (format: Format): boolean => format === 'csv' || format === 'tsv';

/** Its columns are named by one of its rows, if at all. */
export const hasHeaderRow = (format: Format): boolean => isDelimited(format) || format === 'xlsx';

export const isDatabaseUrl = (place: string): boolean => /^(?:mysql|mariadb|postgres(?:ql)?):\/\//i.test(place);

/** Longest first, so that `.entities.ndjson` is not taken for `.ndjson`. */
const BY_EXTENSION = Object.entries(EXTENSIONS)
  .flatMap(([format, extensions]) => extensions.map((extension) => [`.${extension}`, format as Format] as const))
  .toSorted(([a], [b]) => b.length - a.length);

/** `out.csv.gz` is the stem `out` and the ending `.csv.gz`, and is CSV. */
export function splitName(name: string): { stem: string; ending: string; format: Format | undefined } {
  const inner = name.replace(COMPRESSED, '');
  const [extension = /(?<=.)\.[^./\\]*$/.exec(inner)?.[0] ?? '', format] =
    BY_EXTENSION.find(([each]) => inner.toLowerCase().endsWith(each)) ?? [];
  const stem = inner.slice(0, inner.length - extension.length);
  return { stem, ending: name.slice(stem.length), format };
}

export const formatNamed = (place: string): Format | undefined =>
  isDatabaseUrl(place) ? 'sql' : splitName(place).format;
