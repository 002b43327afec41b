import path from 'node:path';
import { type Attachments, type Shape, shapeSchema } from '../../common/conversions.ts';
import { withJoin } from '../../common/joining.ts';
import { KEY_COLUMN, type Mapping } from '../../common/mapping.ts';
import { say } from '../../common/messages/index.ts';
import type { ShownEntity } from '../../common/shown.ts';
import { proposeJoined } from '../jobs/attachments/joins.ts';
import type { Attached } from '../mapping/conversions/attached.ts';
import { PARENT } from '../mapping/output/paths.ts';
import { badOption, type Options, parsed, zoneFrom } from './options.ts';
import { tell } from './terminal.ts';

const orNothing = <Fields extends object>(fields: Fields): Fields | undefined =>
  Object.values(fields).some((value) => value !== undefined) ? fields : undefined;

export const attachmentsFrom = ({ hooks, hookOptions, join, blobs }: Options): Attachments | undefined =>
  orNothing({ hooks, hookOptions, joins: join, blobs });

export function shapeFrom({
  follow,
  dateFormat,
  numberFormat,
  outputFormat,
  zone,
  decimal,
  blobName,
}: Options): Shape | undefined {
  const formats = outputFormat?.map((wish) => {
    const equals = wish.indexOf('=');
    if (equals < 1) throw badOption('outputFormat', say.conversions.help.expectedFormat);
    return { property: wish.slice(0, equals), format: wish.slice(equals + 1) };
  });
  const fields = orNothing({ follow, dateFormat, numberFormat, formats, zone: zoneFrom(zone), decimal, blobName });
  return fields && parsed(shapeSchema, fields, { formats: 'outputFormat' });
}

/** Each `--join` that the mapping does not have takes the next `--on`. Under `--blobs`, a blob's cell names a file. */
export async function withAttachmentOptions(given: Mapping, { join = [], on = [], blobs }: Options): Promise<Mapping> {
  const added = join.filter((file) => !given.join?.some((rule) => rule.file === path.basename(file)));
  if (added.length !== on.length) throw badOption('on', say.conversions.help.expectedOn);
  let mapping = given;
  for (const [at, file] of added.entries()) {
    const [own, ...other] = on[at]!.split('=');
    const rule = { file: path.basename(file), on: own!, to: other.join('=') || undefined };
    mapping = withJoin(mapping, rule, await proposeJoined(path.resolve(file), rule));
  }
  if (blobs === undefined || mapping.properties.some(({ encoding }) => encoding === 'file')) return mapping;
  const properties = mapping.properties.map((rule) =>
    rule.type === 'blob' && !rule.encoding
      ? { ...rule, encoding: 'file' as const, indexed: rule.indexed ?? false }
      : rule,
  );
  if (!properties.some(({ encoding }) => encoding === 'file'))
    throw badOption('blobs', say.conversions.help.expectedBlobs);
  return { ...mapping, properties };
}

/** So that nothing is run, read or written unnoticed. */
export function tellOfAttached(attached: Attached | undefined): void {
  const words = say.conversions.told;
  if (attached?.hooks) tell(words.hooks(attached.hooks.file));
  for (const { file } of attached?.joins ?? []) tell(words.join(file));
  if (attached?.blobs) tell(words.blobs(attached.blobs));
}

/** A misspelt property would only give an empty column, or an unformatted one. */
export function tellOfUnseen({ follow = [], formats = [] }: Shape, sample: readonly ShownEntity[]): void {
  const names = [KEY_COLUMN, PARENT, ...sample.flatMap(({ properties }) => properties.map(({ name }) => name))];
  for (const wanted of [...follow, ...formats.map(({ property }) => property)])
    if (!names.some((name) => `${wanted}/`.startsWith(`${name}/`))) tell(say.conversions.told.unseen(wanted));
}
