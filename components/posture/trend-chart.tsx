'use client';

import { useState, type ReactNode } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, ResponsiveContainer, Tooltip, XAxis, YAxis } from 'recharts';
import { CHART_AXIS, CHART_COLORS, CHART_GRID, CHART_TOOLTIP } from '@/components/ui/chart-theme';
import { cn } from '@/components/ui/cn';
import type { Posture, Signals } from '@/lib/posture/schemas';
import { SIGNALS, type SignalId } from './signals';

const HEIGHT = 128;
/** Inside one of two cards across an A4 page. */
const PAPER_WIDTH = 300;
const AXIS = { ...CHART_AXIS, tick: { ...CHART_AXIS.tick, fontSize: 11 } };

function formatDay(day: unknown): string {
  return new Date(String(day)).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
}

/** Two round ends that hold every value and the target. */
function rangeOf(signal: SignalId, values: number[]): [number, number] {
  if (signal === 'criticalOpen') return [0, Math.max(2, ...values)];
  if (signal === 'mttrHours') return [0, Math.ceil(Math.max(48, ...values) / 24) * 24];
  return [Math.floor(Math.min(0.9, ...values) * 10) / 10, 1];
}

export type Trended = Signals & Pick<Posture, 'trend'>;

function formatPoint(signal: SignalId, point: Trended['trend'][number]): string {
  const value = point[signal];
  if (value === null) return 'no data';
  const shown = SIGNALS[signal].format(value);
  if (signal !== 'passRate' || point.coverage === null) return shown;
  return `${shown} at ${SIGNALS.coverage.format(point.coverage)} coverage`;
}

interface TrendChartProps {
  signal: SignalId;
  posture: Trended;
  printable?: boolean;
}

export function TrendChart({ signal, posture, printable }: TrendChartProps): ReactNode {
  const { name, format } = SIGNALS[signal];
  const { trend } = posture;
  // The day that the keyboard is on.
  const [chosen, setChosen] = useState<number | null>(null);
  const values = trend.flatMap((point) => point[signal] ?? []);
  if (values.length === 0) {
    return (
      <p className="grid place-items-center text-xs text-muted" style={{ height: HEIGHT, marginTop: 12 }}>
        No trend yet
      </p>
    );
  }
  const range = rangeOf(signal, values);
  const last = trend.length - 1;
  const at = Math.min(chosen ?? last, last);
  const reading = trend[at] && `${formatDay(trend[at].day)}: ${formatPoint(signal, trend[at])}`;
  const known = (index: number): boolean => trend[index]?.[signal] != null;
  // A day with no data is a gap, so a point with no neighbour would be invisible without a dot.
  const dotted = (index: number): boolean => known(index) && !known(index + 1);

  const chart = (
    <LineChart data={trend} accessibilityLayer={false} margin={{ top: 8, right: 8, bottom: 0, left: 0 }}>
      <CartesianGrid {...CHART_GRID} />
      <XAxis
        {...AXIS}
        dataKey="day"
        tickFormatter={formatDay}
        interval="preserveStartEnd"
        minTickGap={60}
        height={24}
        tickMargin={6}
      />
      <YAxis
        {...AXIS}
        domain={range}
        ticks={range}
        interval={0}
        width={40}
        tickFormatter={(tick) => (tick === 0 ? '0' : format(tick))}
      />
      <ReferenceLine y={posture[signal].target} stroke={CHART_COLORS.good} strokeDasharray="4 3" strokeWidth={1.5} />
      {chosen !== null && <ReferenceLine x={trend[at]?.day} stroke={CHART_COLORS.info} />}
      <Tooltip
        {...CHART_TOOLTIP}
        labelFormatter={formatDay}
        separator=": "
        formatter={(_value, _name, { payload }) => [
          formatPoint(signal, payload),
          signal === 'passRate' ? 'Passed' : name,
        ]}
      />
      <Line
        dataKey={signal}
        stroke={CHART_COLORS.accent}
        strokeWidth={2}
        isAnimationActive={false}
        dot={({ cx, cy, index }) =>
          dotted(index) && <circle key={index} cx={cx} cy={cy} r={3} fill={CHART_COLORS.accent} />
        }
      />
    </LineChart>
  );

  return (
    <div className="relative mt-3 rounded outline-offset-2 outline-accent has-focus-visible:outline-2">
      <div role="img" aria-label={`Daily trend, from ${format(values[0] ?? 0)} to ${format(values.at(-1) ?? 0)}`}>
        <ResponsiveContainer height={HEIGHT} className={cn(printable && 'print:hidden')}>
          {chart}
        </ResponsiveContainer>
        {/* A browser prints without waiting for a chart to be drawn again at the paper's width. */}
        {printable && (
          <div className="not-print:hidden">
            <ResponsiveContainer width={PAPER_WIDTH} height={HEIGHT}>
              {chart}
            </ResponsiveContainer>
          </div>
        )}
      </div>
      {/* A native slider, which arrow keys and screen readers, also on a phone, know how to step through. */}
      <input
        type="range"
        className="sr-only"
        aria-label={`${name} by day`}
        aria-valuetext={reading}
        min={0}
        max={last}
        value={at}
        onChange={({ target }) => setChosen(target.valueAsNumber)}
        onFocus={() => setChosen(at)}
        onBlur={() => setChosen(null)}
      />
      {chosen !== null && (
        <p
          aria-hidden
          className="absolute inset-x-0 bottom-0 bg-surface text-center text-xs/5 font-medium print:hidden"
        >
          {reading}
        </p>
      )}
    </div>
  );
}
