import { existsSync } from 'node:fs';
import { isDatabaseUrl } from '../../../common/formats.ts';
import { columnsOfProperty, columnsUsed, isWholePath, type Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Partition } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import type { Parameter } from '../../formats/sql/binders.ts';
import { connect } from '../../formats/sql/connect.ts';
import { type Database, SQL_CAPACITY } from '../../formats/sql/database.ts';
import { Loading } from '../../formats/sql/loading.ts';
import { isChosen } from '../../mapping/census.ts';
import { routeOf } from '../../mapping/conversions/embedding.ts';
import { formatMapping, parseMapping } from '../../mapping/mapping-file.ts';
import type { Wakeup } from '../../pacing/waiting.ts';
import type { Journal } from '../journal.ts';
import type { WorkContext } from '../work.ts';
import { type Destination, destinationAt, tablesOf } from './destination.ts';
import { type DownloadSpec, mappingBeside } from './spec.ts';
import { type Spooled, tableOf } from './spooled.ts';
import { planTable } from './table-plan.ts';
import { bindCell, compileTableRenderer, type TableRow } from './table-rows.ts';
import { entitiesIn } from './tasks.ts';

const jobOf = (journal: Journal): string => `${journal.id} ${journal.get('heading').createdAt}`;

/** A table has numbers and times of its own, in which a file's spellings and zones have no part. */
const unspelled = (mapping: Mapping): Mapping => ({
  ...mapping,
  properties: mapping.properties.map((rule) => ({
    ...rule,
    ...(rule.decimal && !rule.outputFormat && { decimal: 'point' as const }),
    ...(rule.type === 'timestamp' && !rule.outputFormat && { zone: 'UTC' }),
  })),
});

/** The mapping to write by and the one to save. Rows that stay in the table must go on meaning what they did. */
function mappingsFor(
  spec: DownloadSpec,
  spooled: Spooled,
  home: Partition,
  { label, saved, hasRows, overwrite }: Destination,
): { written: Mapping; kept: Mapping } {
  const mapping = unspelled(tableOf(spec, spooled, home, SQL_CAPACITY).mapping);
  if (!saved || !hasRows || overwrite) return { written: mapping, kept: mapping };
  const old = parseMapping(saved.text, label);
  const [names, used] = [new Set(old.properties.map(({ name }) => name)), new Set(columnsUsed(old))];
  const added = mapping.properties.filter(({ name }) => !names.has(name));
  const missing = added
    .filter((rule) => columnsOfProperty(rule).some((name) => used.has(name)))
    .map(({ name }) => name);
  if (missing.length > 0) throw new Failure({ code: 'tableLacksColumns', table: label, missing, present: [...used] });
  const key = isWholePath(old.key) && old.kind !== mapping.kind ? { ...old.key, keepKinds: true } : old.key;
  const kept = { ...old, key, properties: [...old.properties, ...added] };
  const properties = kept.properties.filter((rule) => isChosen(routeOf(rule)[0]!, spec.choice));
  return { written: { ...kept, properties }, kept };
}

async function fill(
  { journal, store, courier }: WorkContext,
  spec: DownloadSpec,
  spooled: Spooled,
  { dialect, destination, loading }: Pick<Database, 'dialect'> & { destination: Destination; loading: Loading },
): Promise<void> {
  const { written, kept } = mappingsFor(spec, spooled, store.partition, destination);
  const { columns, render, typed } = compileTableRenderer(written, store.partition);
  async function* rows(): AsyncGenerator<TableRow[]> {
    for await (const piece of spooled.pieces()) {
      courier.wakeup.throwIfStopped();
      yield entitiesIn(piece).map((entity) => render(decodeEntity(entity)));
    }
  }
  const keyAt = isWholePath(written.key) && columns[0]!.type === 'key' ? 0 : undefined;
  const plan = await planTable({ dialect, destination, columns, keyAt }, rows());

  const names = plan.columns.map(({ name }) => name);
  const binders = plan.columns.map(({ definition }) => dialect.binderFor(definition));
  const parametersOf = ({ cells, marks }: TableRow): Parameter[] => {
    const parameters = cells.map((cell, at) => bindCell(binders[at]!, cell) as Parameter);
    if (!plan.marks) return parameters;
    const named = Object.fromEntries(marks.map(([at, mark]) => [names[at]!, mark]));
    return [...parameters, marks.length > 0 ? JSON.stringify(named) : null];
  };
  async function* parameters(): AsyncGenerator<Parameter[][]> {
    for await (const some of rows()) yield some.map(parametersOf);
  }
  const isKept = plan.action === 'add' || plan.action === 'refill';
  const earlier = (isKept && destination.saved?.columns) || [];
  const saved = {
    text: formatMapping(mappingBeside(kept, typed, undefined)),
    columns: new Map([...earlier, ...columns.map((column, at) => [names[at]!, column] as const)]),
    madeWith: destination.saved?.madeWith ?? '',
  };
  if (plan.unmarked > 0) journal.updateStatus({ unmarked: plan.unmarked });
  await loading.load({ ...plan, columns: [...plan.columns, ...(plan.marks ? [plan.marks] : [])], saved }, parameters());
}

/** A pause must not wait for a statement that is waiting for a lock. */
async function closeOnStopping(database: Database, wakeup: Wakeup): Promise<void> {
  try {
    for (;;) await wakeup.wait();
  } catch {
    await database[Symbol.asyncDispose]();
  }
}

/** Writes one kind from the spool into its table. It goes on from the last batch if the job was stopped. */
export async function toTable(context: WorkContext, spec: DownloadSpec, spooled: Spooled): Promise<void> {
  const { journal, courier } = context;
  const label = tablesOf(spec).get(spooled.kind)!;
  await using database = await connect(spec.file, 'write');
  void closeOnStopping(database, courier.wakeup);
  const table = await database.locate(label);
  const loading = new Loading(database, table, jobOf(journal));
  const { placed = [] } = journal.get('status');
  if (!placed.includes(label)) {
    if (!(await loading.wasPlaced())) {
      const destination = await destinationAt(database, table, spec);
      await fill(context, spec, spooled, { dialect: database.dialect, destination, loading });
    }
    journal.updateStatus({ placed: [...placed, label] });
  }
  await loading.tidy();
}

/** Removes the drafts of a job that has ended early, if the database can be reached. */
export async function dropDrafts(journal: Journal, spec: DownloadSpec): Promise<void> {
  if (journal.get('status').state === 'done' || !(isDatabaseUrl(spec.file) || existsSync(spec.file))) return;
  try {
    await using database = await connect(spec.file, 'write');
    for (const label of tablesOf(spec).values()) {
      const loading = new Loading(database, await database.locate(label), jobOf(journal));
      // A table that was half way to being replaced is better finished than missing.
      await loading.wasPlaced();
      await loading.tidy();
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    journal.updateStatus({ problem: { code: 'draftLeft', database: spec.file } });
  }
}
