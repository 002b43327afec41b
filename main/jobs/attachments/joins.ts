import { rm } from 'node:fs/promises';
import { DatabaseSync } from 'node:sqlite';
import { joinedName, type JoinRule, type JoinSource } from '../../../common/conversions.ts';
import { describeProblem } from '../../../common/messages/index.ts';
import { excerpt, Failure } from '../../../common/problems.ts';
import type { JoinProposal } from '../../../common/joining.ts';
import type { ColumnReport } from '../../../common/proposal.ts';
import { readerFor } from '../../formats/index.ts';
import { stampOf } from '../../formats/input.ts';
import { hasCells, type InputRecord } from '../../formats/records.ts';
import { nameFinder } from '../../mapping/columns.ts';
import type { JoinedFile } from '../../mapping/conversions/attached.ts';
import { textAt } from '../../mapping/conversions/cell-text.ts';
import { JOIN_TABLE, joinKeyOf, packRecord } from '../../mapping/conversions/joined-rows.ts';
import { eachInTime, ROW_SECONDS } from '../../mapping/conversions/time-limit.ts';
import { habitsOf } from '../../mapping/habits.ts';
import { propose } from '../../mapping/propose.ts';
import { type OpenedFile, openFile, profileFile } from '../upload/opened-file.ts';
import { newScratchFile } from '../upload/scratch.ts';

/** The wizard asks again at every change to the mapping. */
const indexed = new Map<string, JoinedFile>();

async function openJoined(file: string, { source }: JoinSource): Promise<OpenedFile> {
  const opened = await openFile(file, source).catch((error: unknown) => {
    throw error instanceof Failure
      ? new Failure({ code: 'joinUnreadable', file, detail: describeProblem(error.problem) })
      : error;
  });
  if (opened.layout.broken) throw new Failure(opened.layout.broken);
  return opened;
}

/** A row that cannot be read might be anyone's match, and so might a second row for a key. Neither is guessed at. */
async function fillIndex(database: DatabaseSync, { file, layout }: OpenedFile, rule: JoinRule): Promise<void> {
  const { on, to = on } = rule;
  const column = nameFinder(layout.columns)(to);
  if (column === undefined)
    throw new Failure({ code: 'joinColumnMissing', name: to, file, present: layout.columns.slice(0, 20) });
  const keyOf = joinKeyOf(rule);
  database.exec(`PRAGMA journal_mode = OFF; ${JOIN_TABLE}; BEGIN`);
  const insert = database.prepare('INSERT OR IGNORE INTO rows VALUES (?, ?, ?)');
  const select = database.prepare('SELECT line, record FROM rows WHERE key = ?');
  const add = (record: InputRecord, line: number): void => {
    if (!record) return;
    if (!hasCells(record)) throw new Failure({ code: 'joinUnreadable', file, line, detail: describeProblem(record) });
    const key = keyOf(textAt(record, column));
    const packed = packRecord(record);
    if (key === '' || insert.run(key, line, packed).changes > 0) return;
    const first = select.get(key)!;
    if (first.record !== packed)
      throw new Failure({ code: 'joinRepeats', file, value: excerpt(key), lines: [Number(first.line), line] });
  };
  const reader = readerFor(layout);
  for await (const block of reader.blocks(file, layout)) {
    let at = 0;
    eachInTime(rule.steps && ROW_SECONDS.patterns, reader.parse(block, layout), (record) =>
      add(record, block.lines[at++]!),
    );
  }
  database.exec('COMMIT');
}

/** Reads the file into an index on disk, so that its size costs no memory. */
export async function indexJoined(file: string, rule: JoinRule): Promise<JoinedFile> {
  const name = JSON.stringify([file, await stampOf(file), rule.source, rule.to ?? rule.on, rule.steps]);
  const known = indexed.get(name);
  if (known) return known;
  const opened = await openJoined(file, rule);
  const { layout, firstProfile, reading } = opened;
  const index = newScratchFile();
  try {
    using database = new DatabaseSync(index);
    await fillIndex(database, opened, rule);
  } catch (error) {
    await rm(index, { force: true });
    throw error;
  }
  const joined = { file, columns: layout.columns, habits: habitsOf(firstProfile, layout, reading), index };
  indexed.set(name, joined);
  return joined;
}

/** The file's columns under their names in the mapping, with the types that all of it suggests. */
export async function proposeJoined(file: string, rule: JoinSource): Promise<JoinProposal> {
  const opened = await openJoined(file, rule);
  const { mapping, columns } = propose({ ...opened, profile: await profileFile(opened), shape: undefined });
  return {
    names: columns.map(({ name }) => name),
    columns: columns.map((report): ColumnReport => ({
      ...report,
      name: joinedName(rule, report.name),
      looksUnique: false,
    })),
    properties: mapping.properties.map((property) => ({ ...property, from: joinedName(rule, property.from!) })),
  };
}
