export const CHART_COLORS = {
  accent: 'var(--color-accent)',
  good: 'var(--color-chart-good)',
  critical: 'var(--color-chart-critical)',
  high: 'var(--color-chart-high)',
  medium: 'var(--color-chart-medium)',
  low: 'var(--color-chart-low)',
  info: 'var(--color-control)',
};

export const CHART_AXIS = { axisLine: false, tickLine: false, tick: { fill: 'var(--color-muted)', fontSize: 12 } };
export const CHART_GRID = { stroke: 'var(--color-line)', vertical: false };
export const CHART_TOOLTIP = {
  contentStyle: {
    background: 'var(--color-surface)',
    border: '1px solid var(--color-line)',
    borderRadius: 8,
    fontSize: 12,
  },
  itemStyle: { color: 'var(--color-fg)' },
  cursor: { fill: 'var(--color-subtle)', stroke: 'var(--color-line-strong)' },
};
