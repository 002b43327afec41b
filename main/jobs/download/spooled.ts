import type { FileHandle } from 'node:fs/promises';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Partition } from '../../datastore/values.ts';
import { readAt } from '../../formats/input.ts';
import { MAX_COLUMNS } from '../../formats/records.ts';
import { firstUnencodable } from '../../formats/text.ts';
import type { Capacity, Table } from '../../formats/writers.ts';
import { type Census, CensusTaker } from '../../mapping/census.ts';
import { downloadMapping } from '../../mapping/output/download-mapping.ts';
import { compileRenderer } from '../../mapping/render.ts';
import type { Journal } from '../journal.ts';
import type { DownloadSpec } from './spec.ts';

/** What a download has fetched for one output. */
export interface Spooled {
  readonly kind: string;
  readonly census: Census;
  readonly bytes: number;
  /** In the output's order, and the same each time. */
  pieces(): AsyncGenerator<Uint8Array>;
}

export function spooledOf(journal: Journal, kinds: readonly string[], spool: FileHandle): Spooled {
  const taker = new CensusTaker();
  const pieces = kinds.flatMap((kind) => journal.pieces(kind, (census) => taker.add(census)));
  return {
    kind: kinds[0]!,
    census: taker.census,
    bytes: pieces.reduce((total, { length }) => total + length, 0),
    async *pieces() {
      for (const { offset, length } of pieces) yield readAt(spool, offset, length);
    },
  };
}

/** The user's mapping, or else one that suits what was fetched, and the columns that it gives. */
export function tableOf(
  spec: DownloadSpec,
  { kind, census }: Pick<Spooled, 'kind' | 'census'>,
  home: Partition,
  capacity: Capacity,
): { mapping: Mapping; table: Table } {
  const { style } = spec;
  const mapping = downloadMapping(spec, kind, census, capacity);
  const { columns } = compileRenderer(mapping, home, capacity);
  const { maxColumns: limit = MAX_COLUMNS } = capacity;
  if (columns.length > limit) throw new Failure({ code: 'tooManyColumns', limit });
  const { encoding } = style!;
  const character = !capacity.escapes && firstUnencodable(columns.map(({ name }) => name).join(), encoding);
  if (character) throw new Failure({ code: 'unencodable', character, encoding });
  return { mapping, table: { kind, columns, writing: style! } };
}
