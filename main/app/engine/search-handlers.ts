import type { Handlers } from '../../../preload/contract.ts';
import { counterTotals } from '../../jobs/counters/totals.ts';
import { connect } from '../../jobs/reads.ts';
import { readinessOf } from '../../jobs/search/discover.ts';
import { find, parseSearch } from '../../jobs/search/find.ts';
import { showHit } from '../../jobs/search/show-hit.ts';
import { selectorsOf } from '../../jobs/selection-plan.ts';

export const searchHandlers: Handlers<'readiness' | 'search' | 'counter'> = {
  async readiness({ target, kind }, context) {
    using link = await connect(target, context);
    return await readinessOf(link, kind);
  },

  async search({ search, ...selection }, context) {
    using link = await connect(selection.target, context);
    const hits = await Array.fromAsync(find(link, selectorsOf(selection)[0]!, search), showHit);
    return { hits, radius: parseSearch(search).circle?.radius };
  },

  async counter({ target, kind }, context) {
    using link = await connect(target, context);
    return await counterTotals(link, kind);
  },
};
