import type { ReactNode } from 'react';
import { distance } from '../../common/messages/format.ts';
import { say } from '../../common/messages/index.ts';
import type { Course, ShownHit } from '../../common/search.ts';

const RADIUS = 100;
const RINGS = [0.5, 1];

interface Props {
  hits: readonly ShownHit[];
  /** In metres. */
  radius: number;
  pointedAt: number | undefined;
  onPoint: (at: number | undefined) => void;
  onOpen: (hit: ShownHit) => void;
}

/** Each result is drawn at its true distance and bearing from the centre, which works anywhere on the globe. */
export function DistancePlot({ hits, radius, pointedAt, onPoint, onOpen }: Props): ReactNode {
  const placeOf = ({ metres, bearing }: Course): { cx: number; cy: number } => {
    const reach = radius === 0 ? 0 : (RADIUS * metres) / radius;
    const angle = (bearing * Math.PI) / 180;
    return { cx: reach * Math.sin(angle), cy: -reach * Math.cos(angle) };
  };
  const pointed = hits[pointedAt ?? -1];
  return (
    <div className="card plot">
      <svg viewBox="-108 -116 216 232" role="img" aria-label={say.search.plot(hits.length, distance(radius))}>
        <path className="guide" d={`M${-RADIUS} 0H${RADIUS}M0 ${-RADIUS}V${RADIUS}`} />
        <text y={-RADIUS - 5}>{say.search.north}</text>
        {RINGS.map((share) => (
          <g key={share}>
            <circle className="guide" r={RADIUS * share} />
            <text y={RADIUS * share + 11}>{distance(radius * share)}</text>
          </g>
        ))}
        {hits.map((hit, at) => (
          <circle
            key={hit.entity.key}
            className="hit"
            r={hits.length > 100 ? 1.8 : 3}
            {...placeOf(hit.course!)}
            onMouseEnter={() => onPoint(at)}
            onMouseLeave={() => onPoint(undefined)}
            onClick={() => onOpen(hit)}
          >
            <title>{`${hit.summary || hit.entity.key} · ${distance(hit.course!.metres)}`}</title>
          </circle>
        ))}
        {pointed && <circle className="pointed" r={6} {...placeOf(pointed.course!)} />}
      </svg>
    </div>
  );
}
