// Any text at all: a template for each record, between a prolog and an epilog.
import { KEY_COLUMN, templateParts } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Writing } from '../../../common/writing.ts';
import { encodeOpening } from '../documents/output.ts';
import { type Cells, SORT, sortAt } from '../records.ts';
import { encodeLoosely, firstUnencodable } from '../text.ts';
import type { Table, Writer } from '../writers.ts';
import { FILTERS } from './filters.ts';

type Field = (cells: Cells) => string;

/** A column's own name comes first, so one may have a "|" in it. */
function fieldOf(placeholder: string, names: readonly string[]): Field {
  const [, name = placeholder, filterName = ''] = names.includes(placeholder)
    ? []
    : (/^(.*)\|(\w+)$/s.exec(placeholder) ?? []);
  const filter = FILTERS.get(filterName);
  if (filterName && !filter)
    throw new Failure({ code: 'templateFilter', name: filterName, choices: [...FILTERS.keys()] });
  const at = names.indexOf(name);
  if (at >= 0) return filter ? (cells) => filter(cells[at] ?? '', sortAt(cells, at)) : (cells) => cells[at] ?? '';

  const unknown = new Failure({ code: 'templateColumn', name, choices: names.slice(0, 30) });
  if (names.some((each) => each !== KEY_COLUMN)) throw unknown;
  // A download of no entities has no columns to check the name against.
  return () => {
    throw unknown;
  };
}

function checked(text: string, { encoding = 'utf-8' }: Writing): string {
  const character = encoding.startsWith('utf') ? undefined : firstUnencodable(text, encoding);
  if (character !== undefined) throw new Failure({ code: 'unencodable', character, encoding });
  return text;
}

const asLine = (text: string | undefined, { lineEnds = true }: Writing): string =>
  text && lineEnds && !text.endsWith('\n') ? `${text}\n` : (text ?? '');

export const templateWriter: Writer = {
  capacity: () => ({ sorts: [SORT.text, SORT.literal, SORT.null, SORT.absent] }),
  encoder({ columns, writing }: Table) {
    const { template, prolog = '', epilog = '', encoding = 'utf-8' } = writing;
    if (!template) throw new Failure({ code: 'templateMissing' });
    checked(
      prolog +
        epilog +
        templateParts(template)
          .filter((_, at) => at % 2 === 0)
          .join(''),
      writing,
    );
    const names = columns.map(({ name }) => name);
    const fields = templateParts(asLine(template, writing)).map((part, at): Field =>
      at % 2 === 0 ? () => part : fieldOf(part, names),
    );
    return (rows) => {
      let text = '';
      for (const cells of rows) for (const field of fields) text += field(cells);
      return encodeLoosely(checked(text, writing), encoding);
    };
  },
  async *file({ writing }, runs) {
    const { prolog, epilog, encoding = 'utf-8' } = writing;
    yield encodeOpening(asLine(prolog, writing), encoding);
    for await (const { bytes } of runs) yield bytes;
    yield encodeLoosely(asLine(epilog, writing), encoding);
  },
  readBack: () => undefined,
};
