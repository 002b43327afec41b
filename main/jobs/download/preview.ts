import type { DownloadPreview } from '../../../common/conversions.ts';
import type { DownloadRequest, Selection } from '../../../common/selection.ts';
import { LIMITS } from '../../datastore/limits.ts';
import { shorten } from '../../datastore/show.ts';
import type { Entity, Key, Value } from '../../datastore/values.ts';
import { decodeEntity } from '../../datastore/wire/decode.ts';
import { encode, writeEntity } from '../../datastore/wire/encode.ts';
import { CensusTaker } from '../../mapping/census.ts';
import { startHooks } from '../../mapping/hooks/session.ts';
import { downloadMapping } from '../../mapping/output/download-mapping.ts';
import { PARENT, valueAt } from '../../mapping/output/paths.ts';
import { compileRenderer } from '../../mapping/render.ts';
import { attach } from '../attachments/attach.ts';
import { canLookUp, lookUp } from '../attachments/followed.ts';
import { firstEntities, type Link } from '../reads.ts';
import { selectorsOf } from '../selection-plan.ts';
import { pageReshaper } from './reshaped.ts';
import { downloadSpec } from './spec.ts';

const ROWS = 20;
const SHOWN_COLUMNS = 100;
const SHOWN_CELL_LENGTH = 200;
const PLAIN_TEXT = { sorts: [] };

/** The first rows, as a table would have them. No file is written. */
export async function previewDownload(link: Link, request: Omit<DownloadRequest, 'pace'>): Promise<DownloadPreview> {
  const found = await attach({ ...request, type: 'download' });
  const spec = downloadSpec(request, undefined, found && { ...found, isTrial: true });
  const kind = request.kinds[0]!;
  await using hooks = await startHooks(found?.hooks, {
    job: 'download',
    kind,
    file: undefined,
    isTrial: true,
    isResumed: false,
  });
  const stored = (await firstEntities(link, selectorsOf(request)[0]!, ROWS)).map((entity) =>
    encode(writeEntity, entity),
  );
  const { entities: encoded = stored, rejections = [] } = (await pageReshaper(link, spec)?.(stored)) ?? {};
  await hooks?.finish();

  const entities = encoded.map(decodeEntity);
  const taker = new CensusTaker();
  for (const entity of entities) taker.count(entity);
  const { columns, render } = compileRenderer(
    downloadMapping(spec, kind, taker.census, PLAIN_TEXT),
    link.store.partition,
    PLAIN_TEXT,
  );
  const rows = entities.map((entity) =>
    render(entity)
      .slice(-SHOWN_COLUMNS)
      .map((cell) => shorten(cell, SHOWN_CELL_LENGTH)),
  );
  return { columns: columns.slice(-SHOWN_COLUMNS).map(({ name }) => name), rows: [...rejections, ...rows] };
}

const keyIn = (value: Value | undefined): Key | undefined =>
  value?.type === 'array' ? keyIn(value.value[0]) : value?.type === 'key' ? value.value : undefined;

/** What the first entities' keys and parents lead to, as paths for `follow`. */
export async function pathsToFollow(link: Link, selection: Selection): Promise<string[]> {
  const entities = await firstEntities(link, selectorsOf(selection)[0]!, ROWS);
  const keysOf = (entity: Entity): [string, Key][] =>
    [PARENT, ...entity.properties.keys()].flatMap((name) => {
      const key = keyIn(valueAt(entity, name, () => undefined));
      return key && canLookUp(link, key) ? [[name, key]] : [];
    });
  const keys = entities.flatMap(keysOf).slice(0, LIMITS.keysPerCall);
  const found = await lookUp(
    link,
    keys.map(([, key]) => key),
  );
  const paths = keys.flatMap(([name], at) =>
    [...(found[at]?.properties.keys() ?? [])].map((property) => `${name}/${property}`),
  );
  return [...new Set(paths)].toSorted();
}
