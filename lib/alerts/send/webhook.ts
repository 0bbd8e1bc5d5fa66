import { createHmac, randomBytes } from 'node:crypto';
import type { SettingsOf } from '../schemas';
import type { Parcel } from './parcel';
import type { Post } from './post-json';

export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** As Standard Webhooks says. */
export function signedHeaders(secret: string, id: string, body: string): Record<string, string> {
  // The receiver compares it with its own clock, so it is this attempt's real time.
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}

export function webhookPost({ url, secret = '' }: SettingsOf<'webhook'>, parcel: Parcel): Post {
  const { id, sequence, message, link } = parcel;
  const { key, topics, type, state, severity, title, lines, server, since, at, data } = message;
  const body = JSON.stringify({
    type: state === 'event' ? type : `${type}.${state}`,
    timestamp: at,
    data: { key, sequence, topics, severity, title, text: lines.join('\n'), url: link, server, since, ...data },
  });
  return { url, body, headers: signedHeaders(secret, id, body) };
}
