// What threads do for a download: look over entities as they arrive, and turn them into the file's bytes at the end.
import type { OutputEncoding } from '../../../common/encodings.ts';
import { KEY_COLUMN, type Mapping } from '../../../common/mapping.ts';
import type { Problem } from '../../../common/problems.ts';
import { entityToJson } from '../../datastore/json.ts';
import { formatKeyPath } from '../../datastore/key-text.ts';
import type { Entity, Partition } from '../../datastore/values.ts';
import { decodeEntity, decodeOutline } from '../../datastore/wire/decode.ts';
import { byName } from '../../datastore/wire/encode.ts';
import { WireReader } from '../../datastore/wire/reader.ts';
import { csvRows, type CsvStyle } from '../../formats/csv/writer.ts';
import { firstUnencodable } from '../../formats/text.ts';
import { typedCell } from '../../mapping/cells/typed.ts';
import { type Census, CensusTaker, type ColumnChoice, isChosen } from '../../mapping/census.ts';
import { compileRenderer } from '../../mapping/render.ts';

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
  readonly choice: ColumnChoice;
  readonly home: Partition;
}

export interface LookedOver {
  readonly census: Census;
  readonly rejects: { row: number; key: string; column: string; problem: Problem }[];
}

export function lookOver({ encoding, choice, home }: LookOverSetup): (pieces: readonly Uint8Array[]) => LookedOver[] {
  const holdsAnything = encoding.startsWith('utf');
  const misfitIn = (entity: Entity): Omit<LookedOver['rejects'][number], 'row'> | undefined => {
    const key = formatKeyPath(entity.key!.path);
    for (const [column, value] of [[KEY_COLUMN, undefined] as const, ...entity.properties]) {
      const character =
        isChosen(column, choice) && firstUnencodable(value ? column + typedCell(value, home) : key, encoding);
      if (character) return { key, column, problem: { code: 'unencodable', character, encoding } };
    }
    return undefined;
  };
  return (pieces) =>
    pieces.map((piece) => {
      const taker = new CensusTaker();
      const rejects: LookedOver['rejects'] = [];
      for (const [row, encoded] of entitiesIn(piece).entries()) {
        const entity = holdsAnything ? decodeOutline(encoded) : decodeEntity(encoded);
        const misfit = holdsAnything ? undefined : misfitIn(entity);
        if (misfit) rejects.push({ row, ...misfit });
        else taker.count(entity);
      }
      return { census: taker.census, rejects };
    });
}

export type RenderSetup = { readonly home: Partition } & (
  { readonly mapping: Mapping; readonly style: CsvStyle } | { readonly choice: ColumnChoice }
);

export interface Rendered {
  readonly bytes: Uint8Array;
  /** The properties that have needed a typed cell. */
  readonly typed: readonly string[];
}

function entityLine({ key, properties }: Entity, choice: ColumnChoice): string {
  const headers = new Map(choice.columns?.map(({ property, header }) => [property, header]));
  const chosen = [...properties]
    .filter(([name]) => isChosen(name, choice))
    .map(([name, value]) => [headers.get(name) ?? name, value] as const);
  const sorted = new Map(chosen.toSorted(([a], [b]) => byName(a, b)));
  return `${JSON.stringify(entityToJson({ key: isChosen(KEY_COLUMN, choice) ? key : undefined, properties: sorted }))}\n`;
}

export function render(setup: RenderSetup): (piece: Uint8Array) => Rendered {
  if ('choice' in setup) {
    return (piece) => ({
      bytes: Buffer.from(
        entitiesIn(piece)
          .map((entity) => entityLine(decodeEntity(entity), setup.choice))
          .join(''),
      ),
      typed: [],
    });
  }
  const renderer = compileRenderer(setup.mapping, setup.home);
  return (piece) => ({
    bytes: csvRows(
      entitiesIn(piece).map((entity) => renderer.render(decodeEntity(entity))),
      setup.style,
    ),
    typed: [...renderer.typed],
  });
}
