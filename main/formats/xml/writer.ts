import { type OutputEncoding, readableAs } from '../../../common/encodings.ts';
import { Failure } from '../../../common/problems.ts';
import { encodeOpening, escapeUnencodable } from '../documents/output.ts';
import { SORT } from '../records.ts';
import { encodeLoosely } from '../text.ts';
import type { Table, Writer } from '../writers.ts';
import { attributeLayout, elementLayout, enclosure } from './layout.ts';
import { escapeInName, escapeName, OWN_DECLARATION, referenceTo, UNFIT } from './names.ts';

const encodingOf = ({ writing }: Table): OutputEncoding => writing.encoding ?? 'utf-8';

const spellerOf =
  (table: Table) =>
  (name: string): string =>
    escapeUnencodable(escapeName(name), encodingOf(table), escapeInName);

/** From the root down to the record. */
function tagsOf(table: Table): string[] {
  const { records: path } = table.writing;
  const spell = spellerOf(table);
  if (path === undefined) return ['entities', spell(table.kind || 'entity')];
  const steps = path.split('/').slice(1);
  if (
    !path.startsWith('/') ||
    steps.length < 2 ||
    steps.some((step) => step === '' || spell(step) !== step.replace(/_(?=x[\dA-Fa-f]{4})/g, escapeInName))
  )
    throw new Failure({ code: 'pathNotWritable', path, example: '/books/book' });
  return steps;
}

/** Columns that are all named as attributes need no help to be written as such. */
const needsAttributeStyle = ({ columns, writing }: Table): boolean =>
  writing.xmlStyle === 'attributes' && !columns.every(({ name }) => /^@[^/]+$/.test(name));

/** With a mark to give the byte order, the name must not. */
const declaredName = (encoding: OutputEncoding): string =>
  encoding === 'ascii' ? 'US-ASCII' : encoding.replace(/(?<=^utf-\d\d)[lb]e$/, '').toUpperCase();

export const xmlWriter: Writer = {
  capacity: ({ xmlStyle }) => ({
    escapes: true,
    sorts: xmlStyle === 'attributes' ? [SORT.absent] : [SORT.absent, SORT.list],
    unfit: UNFIT,
  }),
  encoder(table) {
    const encoding = encodingOf(table);
    const tags = tagsOf(table);
    const names = table.columns.map(({ name }) => name);
    const layout = needsAttributeStyle(table) ? attributeLayout : elementLayout;
    const write = layout(tags.at(-1)!, names, spellerOf(table), tags.length - 1);
    return (rows) => encodeLoosely(escapeUnencodable(rows.map(write).join(''), encoding, referenceTo), encoding);
  },
  async *file(table, runs) {
    const encoding = encodingOf(table);
    const style = needsAttributeStyle(table) ? `${OWN_DECLARATION} longshore:style="attributes"` : '';
    const [opening, closing] = enclosure(tagsOf(table).slice(0, -1), style);
    yield encodeOpening(`<?xml version="1.0" encoding="${declaredName(encoding)}"?>\n${opening}`, encoding);
    for await (const { bytes } of runs) yield bytes;
    yield encodeLoosely(closing, encoding);
  },
  readBack: (table) => ({
    format: 'xml',
    records: `/${tagsOf(table).join('/')}`,
    ...(table.writing.encoding && { encoding: readableAs(table.writing.encoding) }),
  }),
};
