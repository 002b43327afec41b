import { PROPERTY_TYPES, type PropertyType } from '../../common/mapping.ts';
import type { Problem } from '../../common/problems.ts';
import type { Typing } from '../../common/proposal.ts';
import type { DecimalMark } from '../../common/reading.ts';
import type { Habits } from './cells/converters.ts';
import { cellsWhere, cellsWith, cellsWithout, type ColumnProfile } from './profile.ts';
import { TRAIT } from './traits.ts';

interface Way {
  readonly typing: Typing;
  readonly trait: number;
}

/** In order of preference, where several fit equally. */
const WAYS: readonly Way[] = [
  { typing: { type: 'integer', decimal: 'point' }, trait: TRAIT.integerByPoint },
  { typing: { type: 'double', decimal: 'point' }, trait: TRAIT.doubleByPoint },
  { typing: { type: 'integer', decimal: 'comma' }, trait: TRAIT.integerByComma },
  { typing: { type: 'double', decimal: 'comma' }, trait: TRAIT.doubleByComma },
  { typing: { type: 'boolean' }, trait: TRAIT.boolean },
  { typing: { type: 'timestamp', format: 'day-first' }, trait: TRAIT.dayFirst },
  { typing: { type: 'timestamp', format: 'month-first' }, trait: TRAIT.monthFirst },
  { typing: { type: 'geo' }, trait: TRAIT.latitudeFirst },
  { typing: { type: 'geo', order: 'longitude-first' }, trait: TRAIT.longitudeFirst },
  { typing: { type: 'key' }, trait: TRAIT.key },
  { typing: { type: 'json' }, trait: TRAIT.json },
];

const THREE_DIGITS = TRAIT.threeDigitsAfterPoint | TRAIT.threeDigitsAfterComma;

export interface Inference {
  readonly typing: Typing;
  readonly note: Problem | undefined;
  readonly offers: readonly Typing[];
  readonly typings: Record<PropertyType, Typing>;
}

/** The ways that fit most of the column's cells, with those that the file's habits rule out removed. */
function bestWays(column: ColumnProfile, ways: readonly Way[], habits: Habits): Way[] {
  const order = habits.dateFormat?.endsWith('-first') ? habits.dateFormat : undefined;
  const allowed = ways.filter(
    ({ typing: { decimal, format } }) =>
      (!decimal || decimal === (habits.decimal ?? decimal)) && (!format || format === (order ?? format)),
  );
  const fits = allowed.map(({ trait }) => cellsWith(column, trait)?.count ?? 0);
  const best = allowed.filter((_, at) => fits[at]! > 0 && fits[at] === Math.max(...fits));
  const usual: DecimalMark | undefined =
    habits.threeDigitsAfter[cellsWith(column, TRAIT.threeDigitsAfterComma) ? ',' : '.'];
  const byUsualMark = best.filter(({ typing }) => typing.decimal === usual);
  return usual && best[0]?.typing.decimal && byUsualMark.length > 0 ? byUsualMark : best;
}

/** The two readings of a column whose cells do not settle between them. */
function ambiguity(
  column: ColumnProfile,
  [first, ...others]: readonly Way[],
): { note: Problem; offers: Typing[] } | undefined {
  const { decimal, format } = first?.typing ?? {};
  const rival = others.find(({ typing }) => typing.decimal !== decimal || typing.format !== format);
  const example = rival && cellsWith(column, decimal ? THREE_DIGITS : TRAIT.orderMatters);
  if (!example) return undefined;
  return {
    note: { code: decimal ? 'ambiguousNumber' : 'ambiguousDate', value: example.value },
    offers: [first!.typing, rival.typing],
  };
}

/** Drops the options that make no difference to this column, so that a saved mapping suits other files too. */
function plainly(column: ColumnProfile, typing: Typing, pointIsUsual: boolean): Typing {
  const goesWithoutSaying = pointIsUsual && typing.decimal === 'point';
  const needsMark = cellsWith(column, goesWithoutSaying ? TRAIT.threeDigitsAfterComma : THREE_DIGITS);
  const needed = typing.decimal ? needsMark : !typing.format || cellsWith(column, TRAIT.yearLast);
  return needed ? typing : { type: typing.type };
}

function whyNotTyped(column: ColumnProfile, cells: number): Problem | undefined {
  const codes = [
    ['leadingZero', TRAIT.leadingZero],
    ['tooManyDigits', TRAIT.tooManyDigits],
  ] as const;
  const digitsOnly = cellsWith(
    column,
    TRAIT.leadingZero | TRAIT.tooManyDigits | TRAIT.integerByPoint | TRAIT.doubleByPoint,
  );
  for (const [code, trait] of (digitsOnly?.count ?? 0) * 2 >= cells ? codes : []) {
    const example = cellsWith(column, trait);
    if (example) return { code, value: example.value };
  }
  const shortYear = cellsWith(column, TRAIT.shortYear);
  return shortYear && shortYear.count * 2 >= cells ? { code: 'shortYear', value: shortYear.value } : undefined;
}

/** A type is proposed only if every cell fits it, and fits it in one way. */
export function inferType(column: ColumnProfile, habits: Habits, delimiter: string): Inference {
  const pointIsUsual = delimiter[0] !== ';' && habits.threeDigitsAfter['.'] === 'point';
  const typingOf = (type: PropertyType): Typing => {
    const ways = bestWays(
      column,
      WAYS.filter(({ typing }) => typing.type === type),
      habits,
    );
    const unsettled = ambiguity(column, bestWays(column, WAYS, habits));
    const hasOwnPattern = type === 'timestamp' && habits.dateFormat?.endsWith('-first') === false;
    return ways[0] && !unsettled && !hasOwnPattern ? plainly(column, ways[0].typing, pointIsUsual) : { type };
  };
  const typings = Object.fromEntries(PROPERTY_TYPES.map((type) => [type, typingOf(type)])) as Inference['typings'];
  const asString = (note?: Problem, offers: readonly Typing[] = []): Inference => ({
    typing: typings.string,
    note,
    offers,
    typings,
  });

  const cells = cellsWhere(column, () => true)?.count ?? 0;
  const ways = bestWays(column, WAYS, habits);
  const [way] = ways;
  const misfits = way && cellsWithout(column, way.trait);
  if (way && !misfits) {
    const unsettled = ambiguity(column, ways);
    return unsettled ? asString(unsettled.note, unsettled.offers) : { ...asString(), typing: typings[way.typing.type] };
  }
  // Values of several types each keep their own, where the format says what they are.
  if (cellsWith(column, TRAIT.literal) && !cellsWithout(column, TRAIT.declared))
    return { ...asString(), typing: typings.json };
  const unstorable = cellsWhere(
    column,
    (traits) => (traits & (TRAIT.literal | TRAIT.declared | TRAIT.tooManyDigits)) === TRAIT.literal,
  );
  if (unstorable) return asString({ code: 'jsonUnstorable', ...unstorable }, [typings.json]);
  const reason = whyNotTyped(column, cells);
  if (reason || !way || !misfits || misfits.count * 2 > cells) return asString(reason);
  const { type } = way.typing;
  return asString({ code: 'nearMiss', type, ...misfits }, [typings[type]]);
}
