import { config } from '@/lib/platform/config';
import type { AlertChannel, AlertDelivery } from '@/lib/platform/db';
import { lastPortalAddress } from '@/lib/settings/portal-address';
import { readSettings } from '@/lib/settings/read-settings';
import { openSettings } from '../channel-settings';
import type { Message } from '../message';
import { alertmanagerPost } from './alertmanager';
import { sendEmail } from './email';
import { pagerDutyPost } from './pagerduty';
import { asSendError, type SendError, type Parcel } from './parcel';
import { postJson } from './post-json';
import { slackPost } from './slack';
import { webhookPost } from './webhook';

type Sendable = Pick<AlertDelivery, 'id' | 'seq' | 'message' | 'recipient'>;

async function handOver(channel: AlertChannel, parcels: Parcel[], allowedRanges: string[]): Promise<void> {
  const settings = openSettings(channel);
  if (settings.kind === 'alertmanager') return postJson(alertmanagerPost(settings, parcels), allowedRanges);
  for (const parcel of parcels) {
    if (settings.kind === 'email') await sendEmail(settings, parcel, allowedRanges);
    else if (settings.kind === 'webhook') await postJson(webhookPost(settings, parcel), allowedRanges);
    else if (settings.kind === 'slack') await postJson(slackPost(settings, parcel), allowedRanges);
    else await postJson(pagerDutyPost(settings, parcel), allowedRanges);
  }
}

/** Null when the receiver took them all, else why not. */
export async function send(channel: AlertChannel, deliveries: Sendable[]): Promise<SendError | null> {
  const { allowedRanges } = await readSettings();
  const portal = (await lastPortalAddress()) ?? config().publicUrl;
  const parcels = deliveries.map(({ id, seq, recipient, message: stored }) => {
    const message = JSON.parse(stored) as Message;
    return { id, sequence: Number(seq), recipient, message, link: portal + message.path };
  });
  try {
    await handOver(channel, parcels, allowedRanges);
    return null;
  } catch (error) {
    return asSendError(error);
  }
}
