import type { DecimalMark, Layout, Reading } from '../../common/reading.ts';
import type { Habits } from './cells/converters.ts';
import { cellsWith, cellsWithout, type Profile } from './profile.ts';
import { TRAIT } from './traits.ts';

const NUMBER_BY: Record<DecimalMark, number> = {
  point: TRAIT.integerByPoint | TRAIT.doubleByPoint,
  comma: TRAIT.integerByComma | TRAIT.doubleByComma,
};

/** Whether some column of numbers can be read only with this mark. */
function isEvident(mark: DecimalMark, other: DecimalMark, { columns }: Profile): boolean {
  return columns.some((column) => {
    const fitting = cellsWith(column, NUMBER_BY[mark])?.count ?? 0;
    const misfits = cellsWithout(column, NUMBER_BY[mark])?.count ?? 0;
    return fitting > misfits && fitting > (cellsWith(column, NUMBER_BY[other])?.count ?? 0);
  });
}

/**
 * Settles "1.395" and "1,395" by the file's other numbers. Failing that, by its delimiter: spreadsheets write commas
 * between cells only where the decimal mark is a point, and semicolons mostly where it is not.
 */
export function habitsOf(
  profile: Profile,
  { delimiter }: Layout,
  { decimal, dateFormat, zone = 'UTC' }: Reading,
): Habits {
  const point = isEvident('point', 'comma', profile);
  const comma = isEvident('comma', 'point', profile);
  if (point !== comma) {
    const mark = point ? 'point' : 'comma';
    return { decimal, dateFormat, zone, threeDigitsAfter: { '.': mark, ',': mark } };
  }
  const threeDigitsAfter = {
    '.': delimiter[0] === ';' ? undefined : 'point',
    ',': delimiter[0] === ',' && !comma ? 'point' : undefined,
  } as const;
  return { decimal, dateFormat, zone, threeDigitsAfter };
}
