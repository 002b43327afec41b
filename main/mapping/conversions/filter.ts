import type { Condition } from '../../../common/conversions.ts';
import { Failure, type Problem } from '../../../common/problems.ts';
import type { Value } from '../../datastore/values.ts';
import type { Cells } from '../../formats/records.ts';
import { type CellContext, cellConverter } from '../cells/converters.ts';
import type { Misfit } from '../keys.ts';
import { textAt } from './cell-text.ts';
import { compilePattern } from './patterns.ts';
import { compileSteps } from './steps.ts';

type Test = (text: string) => boolean | Problem;
type Rank = number | bigint;

const ORDERS: Record<'above' | 'atLeast' | 'below' | 'atMost', (cell: Rank, bound: Rank) => boolean> = {
  above: (cell, bound) => cell > bound,
  atLeast: (cell, bound) => cell >= bound,
  below: (cell, bound) => cell < bound,
  atMost: (cell, bound) => cell <= bound,
};

const rankOf = (value: Value): Rank =>
  value.type === 'timestamp'
    ? BigInt(value.value.seconds) * 1_000_000_000n + BigInt(value.value.nanos)
    : (value.value as Rank);

function rankReader(isDate: boolean, context: CellContext): (text: string) => Rank | Problem {
  const types = isDate ? (['timestamp'] as const) : (['integer', 'double'] as const);
  const [read, readOtherwise] = types.map((type) => cellConverter({ type, indexed: true }, context));
  return (text) => {
    const first = read!(text);
    const value = 'code' in first && readOtherwise ? readOtherwise(text) : first;
    return 'code' in value ? value : rankOf(value);
  };
}

/** A cell that cannot be compared is a problem, since skipping its row would lose it unseen. */
function comparison(holds: (cell: Rank, bound: Rank) => boolean, bound: string, context: CellContext): Test {
  const isDate = /^\d{4}-\d\d-\d\d/.test(bound);
  const limit = rankReader(isDate, { ...context, decimal: 'point', dateFormat: undefined })(bound);
  if (typeof limit === 'object') throw new Failure({ code: 'badBound', value: bound });
  const read = rankReader(isDate, context);
  return (text) => {
    if (text.trim() === '') return false;
    const rank = read(text);
    return typeof rank === 'object' ? rank : holds(rank, limit);
  };
}

function testsOf(condition: Condition, context: CellContext): Test[] {
  const { is, isNot, matches, doesNotMatch } = condition;
  const among = (texts: string | string[], expected: boolean): Test => {
    const listed = new Set([texts].flat());
    return (text) => listed.has(text) === expected;
  };
  const matching = (source: string, expected: boolean): Test => {
    const pattern = compilePattern(source);
    return (text) => (pattern.first(text) !== undefined) === expected;
  };
  return [
    is !== undefined && among(is, true),
    isNot !== undefined && among(isNot, false),
    matches !== undefined && matching(matches, true),
    doesNotMatch !== undefined && matching(doesNotMatch, false),
    ...Object.entries(ORDERS).map(([name, holds]) => {
      const bound = condition[name as keyof typeof ORDERS];
      return bound !== undefined && comparison(holds, bound, context);
    }),
  ].filter((test) => test !== false);
}

/** Whether a row meets a condition, or why that cannot be told. */
export function compileCondition(
  condition: Condition,
  at: number,
  context: CellContext,
): (cells: Cells) => boolean | Misfit {
  const change = compileSteps(condition.steps);
  const tests = testsOf(condition, context);
  if (tests.length === 0) throw new Failure({ code: 'emptyCondition', name: condition.from });
  return (cells) => {
    const text = change(textAt(cells, at));
    for (const test of tests) {
      const result = test(text);
      if (result !== true) return result && { column: condition.from, problem: result };
    }
    return true;
  };
}
