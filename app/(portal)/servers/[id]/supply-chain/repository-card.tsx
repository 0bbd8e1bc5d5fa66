import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { SIGNAL_NAMES, SIGNAL_TITLES, type Repository } from '@/lib/audit/model/repository';

const TONES = { yes: 'success', no: 'serious', unknown: 'warning' } as const;

export function RepositoryCard({ repository: { url, signals, turnedOff } }: { repository: Repository }): ReactNode {
  const known = SIGNAL_NAMES.flatMap((name) =>
    signals[name] ? [{ title: SIGNAL_TITLES[name], ...signals[name] }] : [],
  );
  // One unreachable service is the reason for many signals, and is said once.
  const reasons = [...new Set(known.filter(({ answer }) => answer === 'unknown').map(({ detail }) => detail))];
  const lines = [
    ...known.filter(({ answer }) => answer !== 'unknown'),
    ...reasons.map((detail) => {
      const titles = known.filter((one) => one.answer === 'unknown' && one.detail === detail).map(({ title }) => title);
      return { title: titles.join(' · '), answer: 'unknown' as const, detail };
    }),
  ];
  return (
    <Card flush title="Maintenance" description={<ServerText mono text={url} limit={200} />}>
      <ul className="divide-y text-[13px]">
        {lines.map(({ title, answer, detail }) => (
          <li key={title} className="flex items-start justify-between gap-3 px-4 py-2">
            <div className="min-w-0">
              <p>{title}</p>
              <ServerText text={detail} limit={200} className="block text-xs text-muted" />
            </div>
            <Badge tone={TONES[answer]} className="capitalize">
              {answer}
            </Badge>
          </li>
        ))}
        {turnedOff.length > 0 && <li className="px-4 py-2 text-muted">Turned off: {turnedOff.join(', ')}.</li>}
      </ul>
    </Card>
  );
}
