import type { ShownHit } from '../../../common/search.ts';
import { shorten, showEntity } from '../../datastore/show.ts';
import type { Entity } from '../../datastore/values.ts';
import { cellIndexesOf } from '../../mapping/search/cell-index.ts';
import { wordIndexesOf } from '../../mapping/search/word-index.ts';
import type { Hit } from './find.ts';

const SUMMARY_LENGTH = 60;
const USUAL_TITLES = /title|name|label|名|题/i;

/** A few words by which a person would know the entity, whose key may be only a hash. */
export function summaryOf(entity: Entity): string {
  const cells = new Set(cellIndexesOf(entity).map(({ name }) => name));
  const names = [...entity.properties.keys()].filter((name) => !cells.has(name)).toSorted();
  const first = wordIndexesOf(entity)[0]?.from[0];
  const values = [
    ...names.filter((name) => USUAL_TITLES.test(name)),
    ...names.filter((name) => name === first),
    ...names,
  ].map((name) => entity.properties.get(name)!);
  const text = values.find(({ type, value }) => type === 'string' && value !== '')?.value as string | undefined;
  return shorten(text ?? '', SUMMARY_LENGTH).replaceAll(/\s+/g, ' ');
}

export const showHit = ({ entity, course, passage }: Hit): ShownHit => ({
  entity: showEntity(entity),
  summary: summaryOf(entity),
  passage: passage(),
  course,
});
