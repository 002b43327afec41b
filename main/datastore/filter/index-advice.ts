import type { Query } from '../store.ts';
import { conditionsOf, isInequality, KEY_PROPERTY } from './filter.ts';
import { ordersOf } from '../queries.ts';

/** The entry of index.yaml that serves a query: its equalities, and then what it is ordered by. */
export function indexFor(query: Pick<Query, 'kind' | 'filter' | 'order'>): string {
  const conditions = conditionsOf(query.filter);
  const orders = ordersOf(query);
  const equalities = new Set(
    conditions.filter((each) => !isInequality(each) && each.property !== KEY_PROPERTY).map(({ property }) => property),
  );
  const scalar = (text: string): string => (/^[a-z_][\w.]*$/i.test(text) ? text : JSON.stringify(text));
  return [
    `- kind: ${scalar(query.kind)}`,
    ...(conditions.some(({ op }) => op === 'HAS_ANCESTOR') ? ['  ancestor: yes'] : []),
    '  properties:',
    ...[...equalities]
      .filter((name) => !orders.some(({ property }) => property === name))
      .map((name) => `  - name: ${scalar(name)}`),
    ...orders.flatMap(({ property, descending }) => [
      `  - name: ${scalar(property)}`,
      ...(descending ? ['    direction: desc'] : []),
    ]),
  ].join('\n');
}
