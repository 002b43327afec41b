import { readableAs } from '../../../common/encodings.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { encodeOpening, escapeUnencodable, spellUnits } from '../documents/output.ts';
import { type Cells, SORT, sortAt } from '../records.ts';
import { encodeLoosely } from '../text.ts';
import type { Capacity, Table, Writer } from '../writers.ts';
import { EVERY_MEMBER, pathOf, stepsOf } from './outline.ts';

const CAPACITY: Capacity = { escapes: true, sorts: [SORT.text, SORT.literal, SORT.null, SORT.absent] };

export const escapeJson = (character: string): string => spellUnits(character, (digits) => `\\u${digits}`);

/** What goes before and after the records at a path. */
export function wrapperOf(steps: readonly string[]): [string, string] {
  const isKeyed = steps.at(-1) === EVERY_MEMBER;
  const names = (isKeyed ? steps.slice(0, -1) : steps).map((step) => `{${JSON.stringify(step)}:`);
  return [names.join('') + (isKeyed ? '{' : '['), (isKeyed ? '}' : ']') + '}'.repeat(names.length)];
}

function encoderOf({ columns, writing }: Table, before: string, after: string): (rows: readonly Cells[]) => Uint8Array {
  const { encoding = 'utf-8' } = writing;
  const names = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  return (rows) => {
    let text = '';
    for (const cells of rows) {
      let members = '';
      for (let at = 0; at < cells.length; at++) {
        const sort = sortAt(cells, at);
        if (sort === SORT.absent) continue;
        const cell = cells[at]!;
        const isNull = sort === SORT.null || (sort === SORT.loose && cell === '');
        members += `${members && ','}${names[at]!}${isNull ? 'null' : sort === SORT.literal ? cell : JSON.stringify(cell)}`;
      }
      text += `${before}{${members}}${after}`;
    }
    return encodeLoosely(escapeUnencodable(text, encoding, escapeJson), encoding);
  };
}

const readingOf = ({ writing: { encoding } }: Table, format: 'json' | 'ndjson', records: string): Reading => ({
  format,
  records,
  ...(encoding && { encoding: readableAs(encoding) }),
});

function stepsToRecords({ writing: { records = '/' } }: Table): string[] {
  const steps = stepsOf(records);
  if (steps.includes(EVERY_MEMBER)) throw new Failure({ code: 'pathNotWritable', path: records, example: '/data' });
  return steps;
}

export const jsonWriter: Writer = {
  capacity: () => CAPACITY,
  encoder(table) {
    stepsToRecords(table);
    return encoderOf(table, ',\n', '');
  },
  async *file(table, runs) {
    const { encoding = 'utf-8' } = table.writing;
    const [opening, closing] = wrapperOf(stepsToRecords(table));
    yield encodeOpening(escapeUnencodable(opening, encoding, escapeJson), encoding);
    // No run knows that it is the first, so each begins with a comma.
    let unwanted = encodeLoosely(',', encoding).length;
    for await (const { bytes, rows } of runs) {
      if (rows === 0) continue;
      yield bytes.subarray(unwanted);
      unwanted = 0;
    }
    yield encodeLoosely(`\n${closing}\n`, encoding);
  },
  readBack: (table) => readingOf(table, 'json', pathOf(stepsToRecords(table))),
};

export const ndjsonWriter: Writer = {
  capacity: () => CAPACITY,
  encoder: (table) => encoderOf(table, '', '\n'),
  async *file({ writing }, runs) {
    yield encodeOpening('', writing.encoding ?? 'utf-8');
    for await (const { bytes } of runs) yield bytes;
  },
  readBack: (table) => readingOf(table, 'ndjson', '/'),
};
