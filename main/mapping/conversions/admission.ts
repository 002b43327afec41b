// What happens to a row before it is converted: it gains the columns of joined files, and meets the filter.
import { joinedName } from '../../../common/conversions.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Cells } from '../../formats/records.ts';
import type { Habits } from '../cells/converters.ts';
import type { Misfit } from '../keys.ts';
import type { Setting } from './adjusted.ts';
import type { Attached } from './attached.ts';
import { compileCondition } from './filter.ts';
import { compileJoin } from './joined-rows.ts';

/** Null where the row is skipped. */
export type Admitted = Cells | Misfit | null;

export const isAdmitted = (row: Admitted): row is Cells => Array.isArray(row);

export interface JoinedColumn {
  readonly name: string;
  /** Those of its own file, which may write numbers and dates in another way. */
  readonly habits: Habits;
}

export function joinedColumns({ join = [] }: Pick<Mapping, 'join'>, attached: Attached | undefined): JoinedColumn[] {
  return join.flatMap((rule, at) => {
    const joined = attached?.joins?.[at];
    if (!joined) throw new Failure({ code: 'joinOnlyOnUpload', file: rule.file });
    return joined.columns.map((column) => ({ name: joinedName(rule, column), habits: joined.habits }));
  });
}

/** Each condition is tested as soon as its column is there, so that a row which is filtered out needs no match. */
export function compileAdmission(
  { join = [], filter = [] }: Mapping,
  settingFor: (column: string) => Setting,
  ownColumns: number,
): (cells: Cells) => Admitted {
  const stages: ((cells: Cells) => Admitted)[] = [];
  let width = 0;
  const widenBy = (columns: number): void => {
    for (const condition of filter) {
      const { place, context } = settingFor(condition.from);
      const at = place(condition.from);
      if (at < width || at >= width + columns) continue;
      const meets = compileCondition(condition, at, context);
      stages.push((cells) => {
        const result = meets(cells);
        return result === true ? cells : result || null;
      });
    }
    width += columns;
  };

  widenBy(ownColumns);
  for (const [at, rule] of join.entries()) {
    const { place, columns, attached } = settingFor(rule.on);
    if (place(rule.on) >= width)
      throw new Failure({ code: 'missingColumns', missing: [rule.on], present: columns.slice(0, Math.min(width, 20)) });
    const joined = attached!.joins![at]!;
    stages.push(compileJoin(rule, joined, place(rule.on)));
    widenBy(joined.columns.length);
  }
  if (stages.length === 0) return (cells) => cells;
  return (cells) => stages.reduce<Admitted>((row, stage) => (isAdmitted(row) ? stage(row) : row), cells);
}
