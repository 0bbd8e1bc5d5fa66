import Link from 'next/link';
import { createSerializer } from 'nuqs';
import type { ReactNode } from 'react';
import { findingParams } from '@/components/findings/finding-params';
import { SEVERITY_LOOKS } from '@/components/status/severity-badge';
import { Card } from '@/components/ui/card';
import { CHART_COLORS } from '@/components/ui/chart-theme';
import { Time } from '@/components/ui/time';
import { SEVERITIES } from '@/lib/audit/model/severity';
import { STAGE_LABELS, STAGES, rung } from '@/lib/inventory/stages';
import type { Posture, PostureQuery } from '@/lib/posture/schemas';
import { formatHours } from './signals';

/** The list pages share their parameter names, so this writes links to servers too. */
const linkTo = createSerializer(findingParams);

interface Bar {
  label: string;
  value: number | null;
  color: string;
  href?: string;
}

function Bars({ bars, format = String }: { bars: Bar[]; format?: (value: number) => string }): ReactNode {
  const longest = Math.max(...bars.map(({ value }) => value ?? 0));
  return (
    <ul className="-mx-2 text-[13px]">
      {bars.map(({ label, value, color, href }) => {
        const row = (
          <span className="grid h-7 grid-cols-[7.5rem_1fr_3.5rem] items-center gap-2 px-2">
            <span className="truncate">{label}</span>
            <span aria-hidden className="h-1.5 rounded-full bg-subtle">
              {!!value && (
                <span
                  className="block h-full min-w-1.5 rounded-full"
                  style={{ width: `${(100 * value) / longest}%`, background: color }}
                />
              )}
            </span>
            <span className={value ? 'text-right font-medium' : 'text-right text-muted'}>
              {value === null ? '—' : format(value)}
            </span>
          </span>
        );
        return (
          <li key={label}>
            {href && value ? (
              <Link href={href} prefetch={false} className="block rounded-md hover:bg-subtle">
                {row}
              </Link>
            ) : (
              row
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function Breakdowns({ posture, filter }: { posture: Posture; filter: PostureQuery }): ReactNode {
  const { ownerId, serverId, suite } = filter;
  const { openFindings, mttrHours, serversByStage, stages } = posture;
  const severities = SEVERITIES.map((key) => ({ key, label: SEVERITY_LOOKS[key].label, color: CHART_COLORS[key] }));
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      <Card title="Open findings by severity">
        <Bars
          bars={severities.map(({ key, ...bar }) => ({
            ...bar,
            value: openFindings[key],
            href: linkTo('/findings', { severity: [key], stage: stages, ownerId, serverId, suite }),
          }))}
        />
      </Card>
      <Card title="Time to repair by severity">
        <Bars
          format={formatHours}
          bars={severities
            .filter(({ key }) => key !== 'info')
            .map(({ key, ...bar }) => ({ ...bar, value: mttrHours.bySeverity[key] }))}
        />
        <p className="mt-1 flex justify-between gap-2 border-t pt-2 text-[13px]">
          <span className="text-muted">Oldest open finding</span>
          {mttrHours.oldestOpenAt ? <Time value={mttrHours.oldestOpenAt} className="font-medium" /> : 'None'}
        </p>
      </Card>
      <Card title="Servers by stage">
        <Bars
          bars={STAGES.filter((stage) => rung(stage) >= 0 || serversByStage[stage]).map((stage) => ({
            label: STAGE_LABELS[stage],
            value: serversByStage[stage] ?? 0,
            color: stages.includes(stage) ? CHART_COLORS.accent : CHART_COLORS.info,
            href: linkTo('/servers', { stage: [stage], ownerId, serverId }),
          }))}
        />
      </Card>
    </div>
  );
}
