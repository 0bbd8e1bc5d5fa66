import Link from 'next/link';
import type { ReactNode } from 'react';
import { ServerText } from '@/components/text/server-text';
import { Badge, type Tone } from '@/components/ui/badge';
import type { CallEventView } from '@/lib/calls/schemas';
import { CONTROLS, type Control } from '@/lib/gateway/controls';

export const OUTCOME_LOOKS: Record<CallEventView['outcome'], { label: string; tone: Tone }> = {
  started: { label: 'Unanswered', tone: 'neutral' },
  ok: { label: 'OK', tone: 'success' },
  error: { label: 'Error', tone: 'warning' },
  denied: { label: 'Denied', tone: 'danger' },
  held: { label: 'Held', tone: 'info' },
};

export const KIND_LABELS: Record<CallEventView['kind'], string> = {
  call: 'Call',
  'sign-in': 'Sign-in',
  consent: 'Consent',
  'scope-change': 'Scope change',
  'token-refresh': 'Token refresh',
  'downstream-authorization': 'Downstream authorization',
};

export function controlLabel(control: string): string {
  return Object.hasOwn(CONTROLS, control) ? CONTROLS[control as Control] : control;
}

export function CallOutcome({ event }: { event: CallEventView }): ReactNode {
  const { outcome, control, errorClass, redaction } = event;
  const why = control ? controlLabel(control) : errorClass;
  return (
    <span className="flex min-w-0 items-center gap-2">
      <Badge tone={OUTCOME_LOOKS[outcome].tone}>{OUTCOME_LOOKS[outcome].label}</Badge>
      {redaction === 'flagged' && <Badge tone="warning">Flagged</Badge>}
      {why && <ServerText truncate text={why} className="text-muted max-sm:hidden" />}
    </span>
  );
}

export function CallSubject({ event: { kind, tool, method } }: { event: CallEventView }): ReactNode {
  return kind === 'call' ? <ServerText mono truncate text={tool ?? method ?? 'Its own traffic'} /> : KIND_LABELS[kind];
}

export function CallerName({ event: { actor, workload } }: { event: CallEventView }): ReactNode {
  return <ServerText truncate text={actor ?? workload ?? 'Unknown'} />;
}

export function InvestigationLink({
  by,
  id,
  children,
}: {
  by: 'traceId' | 'sessionId';
  id: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <Link href={`/calls/investigate?${new URLSearchParams({ [by]: id })}`} prefetch={false} className="link">
      {children ?? <ServerText mono text={id} />}
    </Link>
  );
}
