import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { COMPRESSED, formatNamed } from '../../../common/formats.ts';
import type { Mapping } from '../../../common/mapping.ts';
import { Failure } from '../../../common/problems.ts';
import type { Reading } from '../../../common/reading.ts';
import { openPacked } from '../../formats/compression/unpack.ts';
import { mappingInDatabase } from '../../formats/sql/tables.ts';
import { stage } from '../../formats/staging.ts';
import { mappingFileBeside, parseMapping, readMappingFile } from '../../mapping/mapping-file.ts';
import { newScratchFile } from './scratch.ts';

async function mappingInside(place: string, reading: Reading): ReturnType<typeof mappingInDatabase> {
  // Whatever is wrong with the file, reading it will say.
  const packed = await openPacked(place, reading).catch(() => undefined);
  if ((reading.format ?? formatNamed(packed?.name ?? place)) !== 'sql') return undefined;
  if (!packed) return mappingInDatabase(place, reading);
  const { staged, broken } = await stage(packed.chunks, ({ bytes }) => bytes, {
    headOnly: false,
    newFile: newScratchFile,
  });
  try {
    if (broken) throw new Failure(broken);
    return await mappingInDatabase(staged, reading);
  } finally {
    await rm(staged);
  }
}

/** The mapping that a download left for this input, in the database or beside the file, and where that is. */
export async function savedMappingOf(
  place: string,
  reading: Reading,
): Promise<{ mapping: Mapping; where: string } | undefined> {
  const inside = await mappingInside(place, reading);
  if (inside) return { mapping: parseMapping(inside.text, inside.where), where: inside.where };
  // A download may have been unpacked or packed since.
  const names = [place, `${place}.gz`, place.replace(COMPRESSED, '')];
  const where = names.map(mappingFileBeside).find(existsSync);
  return where === undefined ? undefined : { mapping: await readMappingFile(where), where };
}
