import { Skeleton, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { distance } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Search, ShownHit } from '../../common/search.ts';
import type { Selection } from '../../common/selection.ts';
import { problemOf, useAnswer } from '../engine.ts';
import { EntityDialog, selectableRow } from '../parts/entity-views.tsx';
import { ProblemCard, SmallButton } from '../parts/layout.tsx';
import { DistancePlot } from './distance-plot.tsx';

/** A passage takes longer to find and to read than a point does. */
const FIRST_RESULTS = { words: 50, near: 500 };
/** The rest are for a download. */
const MOST_RESULTS = 2000;

function HitCells({ hit: { entity, summary, passage, course } }: { hit: ShownHit }): ReactNode {
  return (
    <>
      <td>
        <div className="heading">
          {summary && <strong>{summary}</strong>}
          <span className="mono" title={entity.key}>
            {entity.key}
          </span>
        </div>
        {passage?.map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece))}
      </td>
      {course && <td className="number">{distance(course.metres)}</td>}
    </>
  );
}

export function SearchResults({ selection, search }: { selection: Selection; search: Search }): ReactNode {
  const words = say.search;
  const [limit, setLimit] = useState(FIRST_RESULTS[search.near ? 'near' : 'words']);
  const { data, error, isFetching } = useAnswer(
    'search',
    { ...selection, search: { ...search, limit } },
    { keepLast: true },
  );
  const [pointedAt, pointAt] = useState<number>();
  const [opened, open] = useState<ShownHit>();

  if (error) return <ProblemCard problem={problemOf(error)} />;
  if (!data) return <Skeleton className="fills" role="status" aria-label={words.searching} />;
  const { hits, radius } = data;
  if (hits.length === 0)
    return (
      <div className="card welcome fills" role="status">
        <Text c="dimmed">{words.nothingFound}</Text>
      </div>
    );
  const hasMore = hits.length >= limit || isFetching;
  return (
    <div className="results fills">
      <section className="card hits" aria-label={words.results}>
        <header>
          <h2 className="caption" aria-live="polite">
            {words.found(hits.length, hasMore)}
          </h2>
          {hasMore && hits.length < MOST_RESULTS && (
            <SmallButton loading={isFetching} onClick={() => setLimit(Math.min(MOST_RESULTS, limit * 4))}>
              {words.showMore}
            </SmallButton>
          )}
        </header>
        <div className="sheet">
          <table aria-label={words.results}>
            <tbody onMouseLeave={() => pointAt(undefined)}>
              {hits.map((hit, at) => (
                <tr
                  key={hit.entity.key}
                  data-selected={at === pointedAt || undefined}
                  {...selectableRow(at === 0, () => open(hit))}
                  onFocus={() => pointAt(at)}
                  onMouseEnter={() => pointAt(at)}
                >
                  <HitCells hit={hit} />
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </section>
      {radius !== undefined && (
        <DistancePlot hits={hits} radius={radius} pointedAt={pointedAt} onPoint={pointAt} onOpen={open} />
      )}
      <EntityDialog entity={opened?.entity} onClose={() => open(undefined)} />
    </div>
  );
}
