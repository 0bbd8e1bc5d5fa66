import type { Severity } from '@/lib/audit/model/severity';
import type { SettingsOf } from '../schemas';
import type { Parcel } from './parcel';
import type { Post } from './post-json';

const SEVERITY: Record<Severity, string> = {
  critical: 'critical',
  high: 'error',
  medium: 'warning',
  low: 'info',
  info: 'info',
};

/** An event for the Events API v2. */
export function pagerDutyPost({ url, routingKey }: SettingsOf<'pagerduty'>, { message, link }: Parcel): Post {
  const incident = { routing_key: routingKey, dedup_key: message.key };
  if (message.state === 'resolved') return { url, body: JSON.stringify({ ...incident, event_action: 'resolve' }) };
  const payload = {
    summary: message.title,
    source: message.server?.name ?? 'Gatehouse',
    severity: SEVERITY[message.severity],
    timestamp: message.at,
    class: message.topics[0],
    custom_details: { text: message.lines.join('\n'), ...message.data },
  };
  const trigger = { ...incident, event_action: 'trigger', payload, client: 'Gatehouse', client_url: link };
  return { url, body: JSON.stringify(trigger) };
}
