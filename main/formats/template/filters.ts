// Each keeps a value as mere text in the language that a template is written in.
import { guardFormula } from '../csv/formulas.ts';
import { cellQuoter } from '../csv/writer.ts';
import { SORT } from '../records.ts';
import { escapeAttribute } from '../xml/names.ts';

type Filter = (cell: string, sort: string) => string;

const isMissing = (sort: string): boolean => sort === SORT.null || sort === SORT.absent;
const quoteCsv = cellQuoter(',;\t|');
const markup: Filter = (cell) => escapeAttribute(cell).replaceAll("'", '&#39;');

export const FILTERS = new Map<string, Filter>([
  ['html', markup],
  ['xml', markup],
  ['json', (cell, sort) => (isMissing(sort) ? 'null' : sort === SORT.literal ? cell : JSON.stringify(cell))],
  [
    'sql',
    (cell, sort) => {
      if (isMissing(sort)) return 'NULL';
      return sort === SORT.literal && !/^[[{"]/.test(cell) ? cell : `'${cell.replaceAll("'", "''")}'`;
    },
  ],
  ['csv', (cell) => quoteCsv(guardFormula(cell))],
  ['url', (cell) => encodeURIComponent(cell).replaceAll("'", '%27')],
]);
