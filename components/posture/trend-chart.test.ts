import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { TrendChart, type Trended } from './trend-chart';

const posture = {
  passRate: { target: 0.99 },
  mttrHours: { target: 24 },
  trend: [
    { day: '2026-03-01', passRate: 1, criticalOpen: 0, mttrHours: 2, coverage: 1 },
    { day: '2026-03-02', passRate: 0.95, criticalOpen: 0, mttrHours: null, coverage: 0.5 },
  ],
} as Trended;

test.each([
  ['passRate', 'Audit pass rate by day', 'Mar 2: 95% at 50% coverage'],
  ['mttrHours', 'MTTR by day', 'Mar 2: no data'],
] as const)('the days of %s are a slider that starts on the last', (signal, name, reading) => {
  const slider = /<input type="range"[^>]*>/.exec(renderToStaticMarkup(createElement(TrendChart, { signal, posture })));
  expect(slider?.[0]).toContain(`aria-label="${name}" aria-valuetext="${reading}" min="0" max="1"`);
});
