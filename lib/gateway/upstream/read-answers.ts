import { createParser } from 'eventsource-parser';
import { memberOf, tryJson } from '@/lib/audit/snapshot/json';
import type { PlainReply } from '@/lib/platform/http/client';

const EVENT_STREAM = 'text/event-stream';

/** To the SDK, a reply with nothing left to deliver. */
function drained(): Response {
  const response = new Response(null, { headers: { 'content-type': 'application/json' } });
  return Object.assign(response, { json: async () => [] });
}

async function readStream(reply: PlainReply, deliver: (message: unknown) => void): Promise<Response> {
  const seen = { answer: false, id: '', retry: '' };
  const parser = createParser({
    onRetry: (milliseconds) => void (seen.retry = `retry: ${milliseconds}\n`),
    onEvent({ id, event = 'message', data }) {
      if (id) seen.id = `id: ${id}\n`;
      const message = event === 'message' && data ? tryJson(data) : null;
      if (!message) return;
      seen.answer ||= memberOf(message, 'method') === undefined;
      deliver(message);
    },
  });
  try {
    for await (const text of reply.text) parser.feed(text);
  } catch (error) {
    if (!seen.answer && !seen.id) throw error;
  }
  if (seen.answer) return drained();
  // Shown where the stream stopped, the SDK resumes it if it can, and otherwise reports its end.
  return new Response(`${seen.retry}${seen.id}data:\n\n`, { headers: { 'content-type': EVENT_STREAM } });
}

/**
 * Delivers the messages in the reply to a POST, and returns what is left for the SDK's transport to deal with. Its own
 * reading goes through web streams, which cost more than all the gateway's checks together.
 */
export async function readAnswers(reply: PlainReply, deliver: (message: unknown) => void): Promise<Response> {
  const { status, headers } = reply;
  const type = headers['content-type']?.split(';')[0]?.trim().toLowerCase();
  if (status === 200 && type === EVENT_STREAM) return readStream(reply, deliver);
  let text = '';
  for await (const piece of reply.text) text += piece;
  const message = status === 200 && type === 'application/json' && tryJson(text);
  if (memberOf(message, 'id') === undefined) return new Response(text || null, { status, headers });
  deliver(message);
  return drained();
}
