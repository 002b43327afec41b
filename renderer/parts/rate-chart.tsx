import { useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { type ReactNode, useEffect, useRef } from 'react';
import UPlot from 'uplot';
import { number } from '../../common/messages/format.ts';
import { theme } from '../theme.ts';

export interface RatePoint {
  readonly x: number;
  readonly rate: number | null;
  readonly limit: number | null;
}

export interface Band {
  readonly from: number;
  readonly to: number;
  readonly label: string;
  readonly isTrouble: boolean;
}

interface Props {
  label: string;
  points: readonly RatePoint[];
  bands?: readonly Band[];
  stepped?: boolean;
  formatX: (x: number, span: number) => string;
}

const PALETTES = {
  light: {
    line: '#0b7a70',
    fill: '#0b7a7026',
    grid: '#e9ecf0',
    text: '#586676',
    limit: '#97a3b0',
    calm: '#8a97a626',
    trouble: '#f2b53c40',
  },
  dark: {
    line: '#5cc6b9',
    fill: '#5cc6b926',
    grid: '#2b3742',
    text: '#9aa8b5',
    limit: '#74838f',
    calm: '#8a97a633',
    trouble: '#f2b53c33',
  },
};
const FONT_FAMILY = theme.fontFamily!;
const FONT_SIZE = 11;
const FONT = `${FONT_SIZE}px ${FONT_FAMILY}`;
const ROUND_SECONDS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400, 604_800, 2_592_000, 31_536_000,
];

function drawBands(plot: UPlot, bands: readonly Band[], palette: typeof PALETTES.light): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.font = `${FONT_SIZE * devicePixelRatio}px ${FONT_FAMILY}`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'bottom';
  let labelledUntil = 0;
  for (const { from, to, label, isTrouble } of bands) {
    const [left, right] = [from, to].map((x) => plot.valToPos(x, 'x', true)) as [number, number];
    const halfLabel = ctx.measureText(label).width / 2;
    ctx.fillStyle = isTrouble ? palette.trouble : palette.calm;
    ctx.fillRect(left, bbox.top, right - left, bbox.height);
    ctx.fillStyle = palette.text;
    if ((left + right) / 2 - halfLabel < labelledUntil) continue;
    ctx.fillText(label, (left + right) / 2, bbox.top - 2);
    labelledUntil = (left + right) / 2 + halfLabel;
  }
  ctx.restore();
}

/** Entities a second against time in seconds, with the limit as a dashed line. */
export function RateChart({ label, points, bands = [], stepped = false, formatX }: Props): ReactNode {
  const { ref, width, height } = useElementSize<HTMLDivElement>();
  const palette = PALETTES[useComputedColorScheme()];
  const holder = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (width === 0 || points.length === 0) return undefined;
    const steps = UPlot.paths.stepped!({ align: 1 });
    const span = points.at(-1)!.x - points[0]!.x;
    const axis = { stroke: palette.text, font: FONT, ticks: { show: false } };
    const plot = new UPlot(
      {
        width,
        height,
        padding: [18, 30, 0, 0],
        legend: { show: false },
        cursor: { show: false },
        scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.max(most * 1.1, 4)] } },
        axes: [
          {
            ...axis,
            size: 24,
            space: 110,
            incrs: ROUND_SECONDS,
            grid: { show: false },
            values: (_, splits) => splits.map((x) => formatX(x, span)),
          },
          { ...axis, size: 58, grid: { stroke: palette.grid, width: 1 }, values: (_, splits) => splits.map(number) },
        ],
        series: [
          {},
          { stroke: palette.limit, width: 1.5, dash: [4, 4], paths: steps, points: { show: false } },
          {
            stroke: palette.line,
            fill: palette.fill,
            width: 2,
            points: { show: false },
            ...(stepped && { paths: steps }),
          },
        ],
        hooks: { drawAxes: [(drawn) => drawBands(drawn, bands, palette)] },
      },
      [points.map(({ x }) => x), points.map(({ limit }) => limit), points.map(({ rate }) => rate)],
      holder.current!,
    );
    return () => plot.destroy();
  }, [width, height, palette, points, bands, stepped, formatX]);

  return (
    <div ref={ref} className="chart" role="img" aria-label={label}>
      <div ref={holder} />
    </div>
  );
}
