import { asSendError, SendError } from '@/lib/alerts/send/parcel';
import { discard, postAndRead } from '@/lib/alerts/send/post-json';
import { signedHeaders } from '@/lib/alerts/send/webhook';
import type { Stream } from '@/lib/platform/db';
import { digestOf } from '@/lib/platform/hash';
import { readSettings } from '@/lib/settings/read-settings';
import { otlpBody, otlpUrl, rejectedIn } from './otlp';
import type { StreamRecord } from './read-records';
import type { StreamSettings } from './schemas';
import { openSettings } from './stream-settings';

async function readOtlpReply(response: Response): Promise<number> {
  const reply = await response.text();
  // A sign-in page or a dashboard answers 200 to anything, and would swallow every record.
  if (/^\s*<(!doctype|html)/i.test(reply)) {
    throw new SendError('The address answered with a web page. Give that of an OTLP/HTTP logs endpoint.');
  }
  return rejectedIn(reply);
}

async function post(settings: StreamSettings, records: StreamRecord[], allowedRanges: string[]): Promise<number> {
  const { url, headers } = settings;
  const route = { allowedRanges, noun: 'stream' };
  if (settings.kind === 'otlp') {
    return postAndRead({ url: otlpUrl(url), headers, body: otlpBody(records) }, route, readOtlpReply);
  }
  const body = JSON.stringify({ type: 'records', timestamp: records.at(-1)?.at, data: { records } });
  const signature = signedHeaders(settings.secret ?? '', `batch_${digestOf(body).slice(-32)}`, body);
  await postAndRead({ url, body, headers: { ...headers, ...signature } }, route, discard);
  return 0;
}

/** How many of the records the receiver rejected while it took the request, or why it did not take it. */
export async function sendRecords(stream: Stream, records: StreamRecord[]): Promise<number | SendError> {
  const { allowedRanges } = await readSettings();
  try {
    return Math.min(await post(openSettings(stream), records, allowedRanges), records.length);
  } catch (error) {
    return asSendError(error);
  }
}
