import { DatabaseSync, type StatementSync } from 'node:sqlite';
import type { JoinRule } from '../../../common/conversions.ts';
import { excerpt } from '../../../common/problems.ts';
import { type Cells, SORT, withSorts } from '../../formats/records.ts';
import type { Misfit } from '../keys.ts';
import type { JoinedFile } from './attached.ts';
import { textAt } from './cell-text.ts';
import { type Change, compileSteps } from './steps.ts';

/** Most joins are to a short list, which then costs one query a row of it. */
const CACHED_CHARACTERS = 4_000_000;
const CHARACTERS_AN_ENTRY = 100;

export const JOIN_TABLE = 'CREATE TABLE rows (key TEXT PRIMARY KEY, line INTEGER, record TEXT)';

const sortsOf = (cells: Cells): string => cells.sorts ?? SORT.loose.repeat(cells.length);
export const packRecord = (cells: Cells): string => JSON.stringify([cells, cells.sorts]);

/** Both sides of a join are compared as this makes them. */
export function joinKeyOf({ steps }: JoinRule): Change {
  const change = compileSteps(steps);
  return (text) => change(text.trim());
}

function rowFinder({ index }: JoinedFile): (key: string) => Cells | undefined {
  let select: StatementSync | undefined;
  // Open only while a block is converted, since Windows cannot remove an open file.
  const open = (): StatementSync => {
    const database = new DatabaseSync(index, { readOnly: true });
    setImmediate(() => {
      select = undefined;
      database.close();
    });
    database.exec('BEGIN');
    return database.prepare('SELECT record FROM rows WHERE key = ?');
  };
  const cache = new Map<string, Cells>();
  let cached = 0;
  return (key) => {
    if (cache.has(key)) return cache.get(key);
    const record = (select ??= open()).get(key)?.record as string | undefined;
    if (record === undefined) return undefined;
    cached += record.length + CHARACTERS_AN_ENTRY;
    const [texts, sorts] = JSON.parse(record) as [string[], string | null];
    const cells = sorts ? withSorts(texts, sorts) : texts;
    if (cached < CACHED_CHARACTERS) cache.set(key, cells);
    return cells;
  };
}

/** A row with the matching row of another file after it; null if it is skipped for having none. */
export function compileJoin(rule: JoinRule, joined: JoinedFile, at: number): (cells: Cells) => Cells | Misfit | null {
  const keyOf = joinKeyOf(rule);
  const blank = joined.columns.map(() => '');
  const find = rowFinder(joined);
  return (cells) => {
    const key = keyOf(textAt(cells, at));
    // An empty cell points at nothing on purpose.
    const match = key === '' ? undefined : find(key);
    if (!match && rule.unmatched === 'skip') return null;
    if (!match && key !== '' && rule.unmatched !== 'empty')
      return { column: rule.on, problem: { code: 'noMatch', value: excerpt(cells[at]!), file: rule.file } };
    const added: Cells = match ?? blank;
    const whole = [...cells, ...added];
    return cells.sorts || added.sorts ? withSorts(whole, sortsOf(cells) + sortsOf(added)) : whole;
  };
}
