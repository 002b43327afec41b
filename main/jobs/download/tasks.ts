// What threads do for a download: look over entities as they arrive, and turn them into the file's bytes at the end.
import type { OutputEncoding } from '../../../common/encodings.ts';
import { formatKeyPath } from '../../../common/key-path.ts';
import { KEY_COLUMN, type Mapping } from '../../../common/mapping.ts';
import type { Problem } from '../../../common/problems.ts';
import { entityToJson } from '../../datastore/json.ts';
import type { Entity, Partition } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { byName } from '../../datastore/wire/encode.ts';
import { WireReader } from '../../datastore/wire/reader.ts';
import { WireWriter } from '../../datastore/wire/writer.ts';
import { writerFor } from '../../formats/index.ts';
import { firstUnencodable } from '../../formats/text.ts';
import type { Table, Written } from '../../formats/writers.ts';
import { typedCell } from '../../mapping/cells/typed.ts';
import { type Census, CensusTaker, type ColumnChoice, isChosen } from '../../mapping/census.ts';
import { columnSpooledAs } from '../../mapping/output/columns.ts';
import { chosenProperties } from '../../mapping/output/reshape.ts';
import { compileRenderer } from '../../mapping/render.ts';
import { censusDecoder } from '../../mapping/search/index-rules.ts';

const ENTITY_FIELD = (1 << 3) | 2;

export function pieceOf(entities: readonly Uint8Array[]): Uint8Array {
  const writer = new WireWriter(entities.reduce((size, { length }) => size + length + 4, 16));
  for (const entity of entities) writer.blob(ENTITY_FIELD, entity);
  return writer.finish();
}

/** The entities of a piece, which holds each as a length-delimited field. */
export function entitiesIn(piece: Uint8Array): Uint8Array[] {
  const reader = new WireReader(piece);
  const entities: Uint8Array[] = [];
  while (reader.position < piece.length) {
    reader.uint();
    entities.push(reader.blob());
  }
  return entities;
}

export interface LookOverSetup {
  readonly encoding: OutputEncoding;
  readonly maxCellLength: number | undefined;
  readonly choice: ColumnChoice;
  readonly home: Partition;
}

export interface LookedOver {
  readonly census: Census;
  readonly rejects: { row: number; key: string; column: string; problem: Problem }[];
}

export function lookOver(setup: LookOverSetup): (pieces: readonly Uint8Array[]) => LookedOver[] {
  const { encoding, maxCellLength: limit = Infinity, choice, home } = setup;
  const isUnicode = encoding.startsWith('utf');
  // No spelling takes more than this many characters for a byte.
  const surelyFits = ({ length }: Uint8Array): boolean => isUnicode && length * 8 < limit;
  const misfitIn = (entity: Entity): Omit<LookedOver['rejects'][number], 'row'> | undefined => {
    const key = formatKeyPath(entity.key!.path);
    for (const [name, value] of [[KEY_COLUMN, undefined] as const, ...entity.properties]) {
      if (!isChosen(name, choice)) continue;
      const column = columnSpooledAs(name) ?? name;
      const longest = value ? typedCell(value, home) : key;
      if (longest.length > limit) return { key, column, problem: { code: 'cellTooLong', limit } };
      const character = !isUnicode && firstUnencodable(column + longest, encoding);
      if (character) return { key, column, problem: { code: 'unencodable', character, encoding } };
    }
    return undefined;
  };
  return (pieces) =>
    pieces.map((piece) => {
      const taker = new CensusTaker();
      const decode = censusDecoder(piece);
      const rejects: LookedOver['rejects'] = [];
      for (const [row, encoded] of entitiesIn(piece).entries()) {
        const entity = surelyFits(encoded) ? decode(encoded) : decodeEntity(encoded);
        const misfit = surelyFits(encoded) ? undefined : misfitIn(entity);
        if (misfit) rejects.push({ row, ...misfit });
        else taker.count(entity);
      }
      return { census: taker.census, rejects };
    });
}

export type RenderSetup = { readonly home: Partition } & (
  { readonly mapping: Mapping; readonly table: Table } | { readonly choice: ColumnChoice }
);

export interface Rendered extends Written {
  /** The properties that have needed a typed cell. */
  readonly typed: readonly string[];
}

function entityLine(entity: Entity, choice: ColumnChoice): string {
  const { key } = entity;
  const chosen = [...chosenProperties(entity, choice)];
  const sorted = new Map(chosen.toSorted(([a], [b]) => byName(a, b)));
  return `${JSON.stringify(entityToJson({ key: isChosen(KEY_COLUMN, choice) ? key : undefined, properties: sorted }))}\n`;
}

export async function render(setup: RenderSetup): Promise<(piece: Uint8Array) => Rendered> {
  if ('choice' in setup) {
    return (piece) => {
      const lines = entitiesIn(piece).map((entity) => entityLine(decodeEntity(entity), setup.choice));
      return { bytes: Buffer.from(lines.join('')), rows: lines.length, typed: [] };
    };
  }
  const { mapping, home, table } = setup;
  const writer = await writerFor(table.writing.format);
  const renderer = compileRenderer(mapping, home, writer.capacity(table.writing));
  const encode = writer.encoder(table);
  return (piece) => {
    const rows = entitiesIn(piece).map((entity) => renderer.render(decodeEntity(entity)));
    return { bytes: encode(rows), rows: rows.length, typed: [...renderer.typed] };
  };
}
