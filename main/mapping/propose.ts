import path from 'node:path';
import { splitName } from '../../common/formats.ts';
import {
  isWholePath,
  KEY_COLUMN,
  type KeyRule,
  type Mapping,
  type PropertyRule,
  type PropertyType,
  readsOneColumn,
} from '../../common/mapping.ts';
import { Failure, type Problem } from '../../common/problems.ts';
import type { ColumnReport, Proposal, Typing } from '../../common/proposal.ts';
import type { Layout, Reading } from '../../common/reading.ts';
import { isReservedName, LIMITS } from '../datastore/limits.ts';
import { REJECT_COLUMNS } from '../formats/records.ts';
import { looseName, nameFinder } from './columns.ts';
import { habitsOf } from './habits.ts';
import { type Inference, inferType } from './infer-type.ts';
import { readKeyCell } from './keys.ts';
import type { KindShape, StoredProperty } from './kind-shape.ts';
import { namesOfPaths } from './paths.ts';
import { cellsWith, cellsWithout, type ColumnProfile, type Profile } from './profile.ts';
import { TRAIT } from './traits.ts';

/** What the user asked for outright. */
export interface Wishes {
  readonly kind?: string | undefined;
  readonly key?: string | undefined;
  readonly types?: readonly (readonly [column: string, type: PropertyType])[] | undefined;
}

export interface Evidence {
  readonly file: string;
  readonly reading: Reading;
  readonly layout: Layout;
  readonly profile: Profile;
  readonly firstRows: readonly (readonly string[])[];
  /** Of the entities that the kind already holds. */
  readonly shape: KindShape | undefined;
}

const LIST_SEPARATORS = [';', '|', ','];
const LATITUDE = /(^|[^a-z])lat(itude)?(?![a-z])|纬度|緯度|위도|широта/;
const LONGITUDE = /(^|[^a-z])(?:lon|long|lng|longitude)(?![a-z])|经度|經度|経度|경도|долгота/;

function kindInFile({ layout, firstRows }: Pick<Evidence, 'layout' | 'firstRows'>): string | undefined {
  const column = layout.columns.indexOf(KEY_COLUMN);
  return firstRows.map((cells) => readKeyCell(cells[column]?.trim() ?? '')?.at(-1)?.kind).find(Boolean);
}

export function defaultKind(evidence: Pick<Evidence, 'file' | 'layout' | 'firstRows'>): string {
  return kindInFile(evidence) ?? evidence.layout.name ?? splitName(path.basename(evidence.file)).stem;
}

/** A column with no header and nothing in it comes from a delimiter at the end of each line. */
export function isStrayColumn(name: string, column: ColumnProfile | undefined): boolean {
  return (/^column_\d+$/.test(name) && column?.size === 0) || (REJECT_COLUMNS as readonly string[]).includes(name);
}

export function propose(evidence: Evidence, wishes: Wishes = {}): Proposal {
  const { layout, profile, reading, shape, firstRows } = evidence;
  const findColumn = nameFinder(layout.columns);
  const placeOf = (name: string): number => {
    const place = findColumn(name);
    if (place === undefined)
      throw new Failure({ code: 'missingColumns', missing: [name], present: layout.columns.slice(0, 20) });
    return place;
  };
  const insisted = new Map(wishes.types?.map(([name, type]) => [placeOf(name), type]));
  const names = layout.format === 'xml' ? namesOfPaths(layout.columns) : layout.columns;
  // Whole entities say everything themselves.
  const stored = storedProperties(names, layout.format === 'entities' ? undefined : shape);
  const habits = habitsOf(profile, layout, reading);

  const proposed = layout.columns.map((name, place) => {
    const cells = firstRows.map((row) => row[place]!);
    const column = profile.columns[place]!;
    const inference = inferType(column, habits, layout.delimiter);
    const declared = layout.types?.[place];
    const typing = insisted.has(place)
      ? inference.typings[insisted.get(place)!]
      : (followKind(stored[place], inference, column, cells) ?? (declared && inference.typings[declared]));
    const long = cellsWith(column, TRAIT.tooLongToIndex);
    const indexed = stored[place]?.indexed ?? !long;
    const emptyCells =
      profile.rows - profile.unreadableRows - [...column.values()].reduce((sum, { count }) => sum + count, 0);
    const notes: (Problem | false | undefined)[] = [
      typing === undefined && inference.note,
      typing &&
        !insisted.has(place) &&
        typing.type !== declared &&
        typing.type !== inference.typing.type && { code: 'followsKind', type: typing.type },
      long && !indexed && { code: 'longText', count: long.count, limit: LIMITS.indexedValue },
    ];
    const allIds = column.size > 0 && !cellsWithout(column, TRAIT.id);
    const insistedKeyType = insisted.has(place) ? (insisted.get(place) === 'integer' ? 'id' : 'name') : undefined;
    const someIds = cellsWith(column, TRAIT.id) ? shape?.keyType : undefined;
    const report: ColumnReport = {
      name,
      type: (typing ?? inference.typing).type,
      indexed,
      emptyCells,
      looksUnique: emptyCells === 0 && !long && cells.length > 0 && new Set(cells).size === cells.length,
      keyType: insistedKeyType ?? someIds ?? (allIds ? 'id' : 'name'),
      notes: notes.filter((note) => note !== false && note !== undefined),
      offers: typing ? [] : inference.offers,
      typings: inference.typings,
    };
    const rule: PropertyRule = {
      name: stored[place]?.name ?? names[place]!,
      from: name,
      ...(typing ?? inference.typing),
      ...(cellsWith(column, TRAIT.list) && { list: true }),
      ...(!indexed && { indexed }),
      ...(column.has(TRAIT.typed) && { typed: true }),
      ...(layout.format === 'entities' && { empty: 'omit' as const }),
    };
    return { report, rule, stray: isStrayColumn(name, column) };
  });

  const kind = wishes.kind ?? defaultKind(evidence);
  const keyColumn = wishes.key === undefined ? layout.columns.indexOf(KEY_COLUMN) : placeOf(wishes.key);
  const others = proposed.filter((_, place) => place !== keyColumn);
  const isSkipped = ({ stray, report }: (typeof proposed)[number]): boolean => stray || report.name === KEY_COLUMN;
  const skip = others.filter(isSkipped).map(({ report }) => report.name);
  const mapping: Mapping = {
    ...(Object.values(reading).some((value) => value !== undefined) && { source: reading }),
    kind,
    key: keyRule(proposed[keyColumn]?.report, kind, evidence),
    properties: withWritableNames(others.filter((each) => !isSkipped(each)).map(({ rule }) => rule)),
    ...(skip.length > 0 && { skip }),
  };
  const columns = proposed.map(({ report }) => report);
  return { mapping, columns, rows: profile.rows, emptyRows: profile.emptyRows, coordinates: coordinatePairs(columns) };
}

/** A saved mapping, with what the user asked for on top. */
export function amendMapping(
  saved: Mapping,
  evidence: Omit<Evidence, 'profile' | 'shape'> & { firstProfile: Profile },
  wishes: Wishes,
): Mapping {
  const { kind = saved.kind, key, types = [] } = wishes;
  const wished = propose({ ...evidence, profile: evidence.firstProfile, shape: undefined }, { kind, key, types });
  const find = nameFinder(evidence.layout.columns);
  const retyped = new Map(types.map(([column, type]) => [find(column), type]));
  const properties = saved.properties.flatMap((rule) => {
    const place = find(rule.from ?? rule.name);
    if (place === undefined || !readsOneColumn(rule)) return [rule];
    return key !== undefined && place === find(key) ? [] : [{ ...rule, type: retyped.get(place) ?? rule.type }];
  });
  const savedKey = isWholePath(saved.key) ? { fromKind: saved.kind, ...saved.key } : saved.key;
  return { ...saved, kind, key: key === undefined ? savedKey : wished.mapping.key, properties };
}

/** The stored property for each column, unless another column has its exact name. */
function storedProperties(columns: readonly string[], shape: KindShape | undefined): (StoredProperty | undefined)[] {
  const findColumn = nameFinder(columns);
  const stored: (StoredProperty | undefined)[] = [];
  for (const property of shape?.properties ?? []) {
    const place = findColumn(property.name);
    if (place !== undefined && (!stored[place] || property.name === columns[place])) stored[place] = property;
  }
  return stored;
}

function followKind(
  stored: StoredProperty | undefined,
  inference: Inference,
  column: ColumnProfile,
  cells: readonly string[],
): Typing | undefined {
  if (!stored?.type) return undefined;
  if (!stored.list) return inference.typings[stored.type];
  if (cellsWith(column, TRAIT.list)) return { type: stored.type, list: true };
  if (stored.type === 'json' || cellsWith(column, TRAIT.json)) return { type: 'json' };
  const separators = LIST_SEPARATORS.filter((separator) => stored.type !== 'geo' || separator !== ',');
  const split = separators.find((separator) => cells.some((cell) => cell.includes(separator))) ?? ';';
  return { type: stored.type, split };
}

function keyRule(column: ColumnReport | undefined, kind: string, evidence: Evidence): KeyRule {
  if (!column) return 'auto';
  const fileKind = kindInFile(evidence);
  if (column.name !== KEY_COLUMN) return { from: column.name, type: column.keyType };
  if ((evidence.layout.kinds?.length ?? 0) > 1) {
    if (kind !== fileKind) throw new Failure({ code: 'oneKindOnly' });
    return { from: column.name, type: 'path', keepKinds: true };
  }
  if (fileKind === undefined)
    return column.emptyCells === evidence.profile.rows - evidence.profile.unreadableRows
      ? { from: column.name, type: 'path' }
      : { from: column.name, type: column.keyType };
  return { from: column.name, type: 'path', ...(fileKind !== kind && { fromKind: fileKind }) };
}

/** Datastore keeps names like `__x__` for itself, so those lose an underscore at each end. */
function withWritableNames(rules: readonly PropertyRule[]): PropertyRule[] {
  return rules.map((rule) =>
    isReservedName(rule.name) ? { ...rule, name: rule.name.replace(/^_+|_+$/g, '_') } : rule,
  );
}

function coordinatePairs(columns: readonly ColumnReport[]): Proposal['coordinates'] {
  const numeric = columns.filter(({ type, offers }) => [type, ...offers.map((offer) => offer.type)].includes('double'));
  const named = (pattern: RegExp): Map<string, string> =>
    new Map(
      numeric.flatMap(({ name }) => {
        const words = looseName(name.replace(/([a-z])([A-Z])/g, '$1 $2'));
        return pattern.test(words) ? [[words.replace(pattern, '$1'), name]] : [];
      }),
    );
  const longitudes = named(LONGITUDE);
  return [...named(LATITUDE)].flatMap(([stem, latitude]) => {
    const longitude = longitudes.get(stem);
    return longitude && longitude !== latitude ? [{ latitude, longitude }] : [];
  });
}
