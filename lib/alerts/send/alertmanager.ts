import { after, HOUR, now } from '@/lib/platform/clock';
import type { Message } from '../message';
import type { SettingsOf } from '../schemas';
import type { Parcel } from './parcel';
import type { Post } from './post-json';

const API_PATH = '/api/v2/alerts';
/** Alertmanager resolves an alert at its end. Each sending moves that on, by enough to outlast a stop of the workers. */
const LIFETIME = 6 * HOUR;

const NAMES: Partial<Record<Message['topics'][0], string>> = {
  critical: 'GatehouseCriticalFinding',
  telemetry: 'GatehouseTelemetryFinding',
  operations: 'GatehouseOperations',
};

function alertOf({ message, link }: Pick<Parcel, 'message' | 'link'>): object {
  const { key, topics, state, severity, server, title, lines, since, at } = message;
  // Workers' clocks differ, and an alert that ends before it starts is refused.
  const endsAt = state === 'resolved' ? (at > since ? at : since) : after(now(), LIFETIME).toISOString();
  return {
    labels: { alertname: NAMES[topics[0]] ?? 'GatehouseTest', severity, key, ...(server && { server: server.name }) },
    annotations: { summary: title, description: lines.join('\n') },
    startsAt: since,
    endsAt,
    generatorURL: link,
  };
}

export function alertmanagerPost(
  { url, authorization }: SettingsOf<'alertmanager'>,
  parcels: Pick<Parcel, 'message' | 'link'>[],
): Post {
  const target = new URL(url);
  const base = target.pathname.replace(/\/+$/, '');
  target.pathname = base.endsWith(API_PATH) ? base : base + API_PATH;
  const body = JSON.stringify(parcels.map(alertOf));
  return { url: target.href, body, headers: authorization ? { authorization } : {} };
}
