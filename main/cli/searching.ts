import { say } from '../../common/messages/index.ts';
import { type Search, searchSchema } from '../../common/search.ts';
import { parseSearch } from '../jobs/search/find.ts';
import { badOption, type Options, parsed } from './options.ts';

/** Undefined if no option asks for a search. */
export function searchFrom({ words, near, within, index, limit }: Options): Search | undefined {
  if ((near === undefined) !== (within === undefined))
    throw badOption(near === undefined ? 'near' : 'within', say.search.expected.circle);
  if (words === undefined && near === undefined) {
    if (limit !== undefined || index !== undefined) throw badOption('words', say.search.expected.search);
    return undefined;
  }
  const search = parsed(searchSchema, {
    words,
    near,
    within,
    index,
    limit: limit === undefined ? undefined : Number(limit),
  });
  parseSearch(search);
  return search;
}
