import type { Mapping, PropertyRule } from '../../common/mapping.ts';
import type { Reading } from '../../common/reading.ts';
import { SANDBOX } from '../../common/target.ts';
import { mutationAt } from '../../main/datastore/wire/mutations.ts';
import { decidedBlocks } from '../../main/jobs/upload/decide.ts';
import { openFile, profileFile } from '../../main/jobs/upload/opened-file.ts';
import { sourceFor } from '../../main/jobs/upload/plan.ts';
import { propose, type Wishes } from '../../main/mapping/propose.ts';
import { fileOf } from './files.ts';
import { plainEntity, proto } from './google.ts';

interface Options {
  reading?: Reading;
  wishes?: Wishes;
  mapping?: Partial<Mapping>;
  duplicates?: 'reject' | 'last';
  blockBytes?: number;
  threads?: number;
}

/** What a file becomes, short of being sent: each record's entity, or the code of its problem. */
export async function convert(
  text: string,
  { reading, wishes, mapping: changes, duplicates = 'reject', ...cutting }: Options = {},
) {
  const opened = await openFile(fileOf(text), reading);
  const proposal = propose({ ...opened, profile: await profileFile(opened), shape: undefined }, wishes);
  const mapping = { ...proposal.mapping, ...(changes && { others: 'skip' as const }), ...changes };
  const results: (Record<string, unknown> | string)[] = [];
  const rejects = [];
  for await (const decided of decidedBlocks(
    await sourceFor(opened, { mapping, target: SANDBOX, duplicates }),
    undefined,
    undefined,
    cutting,
  )) {
    const ofBlock = [];
    for (const row of decided.rows)
      ofBlock[row] = plainEntity(proto.Entity.decode(mutationAt(decided.converted.mutations, row)!.entity!));
    for (const { row, problem } of decided.rejects) ofBlock[row] = problem.code;
    results.push(...ofBlock.filter(Boolean));
    rejects.push(...decided.rejects.map(({ line, column, problem }) => ({ line, column, problem })));
  }
  return { proposal, results, rejects };
}

const quoted = (cell: string) => `"${cell.replaceAll('"', '""')}"`;

/** The values of one column, under a rule or else as inferred. A rejected cell gives `{ rejected: code }`. */
export async function convertColumn(cells: string[], rule?: Omit<PropertyRule, 'name'>, reading: Reading = {}) {
  const { delimiter = ',' } = reading;
  const text = [`row${delimiter}v`, ...cells.map((cell) => `r${delimiter}${quoted(cell)}`)].join('\n');
  const { proposal, results } = await convert(text, {
    reading: { headerRow: 1, delimiter, ...reading },
    mapping: rule && { properties: [{ name: 'v', ...rule }] },
  });
  return {
    report: proposal.columns[1]!,
    values: results.map((result) => (typeof result === 'string' ? { rejected: result } : result.v)),
  };
}
