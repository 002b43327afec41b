// A transformer's connector and its options, as a way to read a file and a way to write one.
import { encodingNamed, outputEncodingNamed } from '../../../common/encodings.ts';
import { say } from '../../../common/messages/index.ts';
import { Failure } from '../../../common/problems.ts';
import { type Reading, readingSchema } from '../../../common/reading.ts';
import type { Writing } from '../../../common/writing.ts';
import type { Place, Transformer } from './config.ts';

type Options = Transformer['connector_options'];
/** Runs `work`, and blames any failure on that option's line. */
export type Blame = <Result>(option: Place, work: () => Result) => Result;

export interface Connection {
  /** Undefined where the connector cannot go that way. */
  readonly source: Reading | undefined;
  readonly writing: Writing | undefined;
  /** The column that holds a field of the record. */
  readonly columnOf: (field: string) => string;
}

export const RECORD_NUMBER = '__record_number__';

const same = (field: string): string => field;

function refuse(setting: string, detail: string): never {
  throw new Failure({ code: 'badSetting', setting, detail });
}

function delimiterOf(options: Options, which: 'import_options' | 'export_options', blame: Blame): string {
  const { dialect, delimiter = dialect === 'excel-tab' ? '\t' : ',' } = options[which] ?? {};
  const parsed = readingSchema.shape.delimiter.safeParse(delimiter).data;
  return parsed ?? blame([which, 'delimiter'], () => refuse('delimiter', say.expected.delimiter));
}

function csv(options: Options, blame: Blame): Connection {
  const { encoding: codec, column_list: columns } = options;
  const { skip_import_header_row: skips = !columns, print_export_header_row: prints = !columns } = options;
  const words = say.bulkloader.expected;
  if (!columns && (options.columns ?? 'from_header') !== 'from_header')
    blame(['columns'], () => refuse('columns', words.fromHeader));
  if (!columns && !skips) blame(['skip_import_header_row'], () => refuse('skip_import_header_row', words.columnList));
  const name = codec?.replace(/[-_]sig$/i, '');
  const encoding = name && (encodingNamed(name) ?? blame(['encoding'], () => refuse('encoding', words.encoding)));
  // These leave the byte order to a mark.
  const isMarked = name !== codec || /^utf.?(?:16|32)$/i.test(name ?? '');
  return {
    source: {
      format: 'csv',
      ...(encoding && (isMarked ? { expectEncoding: encoding } : { encoding })),
      delimiter: delimiterOf(options, 'import_options', blame),
      ...(skips ? { headerRow: 1 } : { header: false, dataRow: 1 }),
      ...(columns && { columns }),
      totalsRow: 'keep',
      formulas: 'plain',
      shortRows: 'null',
    },
    writing: {
      format: 'csv',
      encoding: outputEncodingNamed(name ?? 'utf-8'),
      delimiter: delimiterOf(options, 'export_options', blame),
      header: prints,
      bom: isMarked,
      formulas: 'plain',
    },
    columnOf: same,
  };
}

function xml({ xpath_to_nodes: path, style }: Options, blame: Blame): Connection {
  if (path === undefined || style === undefined)
    return blame([], () => refuse('connector_options', say.bulkloader.expected.xml));
  // ElementTree starts a relative path at the root element.
  const records = (/^\.?\/\/|^\//.test(path) ? path.replace(/^\./, '') : `/*/${path.replace(/^\.\//, '')}`).replace(
    /\/$/,
    '/*',
  );
  return {
    source: { format: 'xml', records },
    writing: { format: 'xml', records: path },
    columnOf: (field) => (style === 'attribute_centric' || field === RECORD_NUMBER ? `@${field}` : field),
  };
}

/** Its template is still in Python's spelling. */
function text({ template, prolog, epilog, mode = 'text' }: Options, blame: Blame): Connection {
  if (template === undefined) return blame([], () => refuse('connector_options', say.bulkloader.expected.template));
  const ended = (part: string | undefined): string | undefined => (part && mode === 'text' ? `${part}\n` : part);
  return {
    source: undefined,
    writing: {
      format: 'text',
      template: ended(template),
      prolog: ended(prolog),
      epilog: ended(epilog),
      lineEnds: false,
    },
    columnOf: same,
  };
}

export function connectionOf({ connector, connector_options: options }: Transformer, blame: Blame): Connection {
  const connect = new Map([
    ['csv', csv],
    ['simplexml', xml],
    ['simpletext', text],
  ]).get(connector);
  return connect?.(options, blame) ?? { source: undefined, writing: undefined, columnOf: same };
}
