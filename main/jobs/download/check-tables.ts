import { existsSync } from 'node:fs';
import { isDatabaseUrl } from '../../../common/formats.ts';
import { Failure } from '../../../common/problems.ts';
import { partitionOf, SANDBOX } from '../../../common/target.ts';
import { connect } from '../../formats/sql/connect.ts';
import { SQL_CAPACITY } from '../../formats/sql/database.ts';
import { CensusTaker } from '../../mapping/census.ts';
import type { JobSpec } from '../job-record.ts';
import { destinationAt, tablesOf } from './destination.ts';
import { isToDatabase } from './spec.ts';
import { tableOf } from './spooled.ts';
import { matched } from './table-plan.ts';

/** Refuses a download into a database that could not end well, before it has read, and been billed for, anything. */
export async function checkTables(spec: JobSpec): Promise<void> {
  if (spec.type !== 'download' || !isToDatabase(spec)) return;
  const labels = tablesOf(spec);
  if (!isDatabaseUrl(spec.file) && !existsSync(spec.file)) return;
  await using database = await connect(spec.file, 'write');
  for (const [kind, label] of labels) {
    const destination = await destinationAt(database, await database.locate(label), spec);
    // Rows that are added to a download's are written by its mapping.
    if (destination.existing.length === 0 || destination.mayRecreate || (destination.saved && spec.append)) continue;
    // Only the key's column and those that the user has named are known so far. Any partition gives the same.
    const { table } = tableOf(spec, { kind, census: new CensusTaker().census }, partitionOf(SANDBOX), SQL_CAPACITY);
    const match = matched(destination, table.columns);
    if ('code' in match && match.code === 'tableLacksColumns') throw new Failure(match);
  }
}
