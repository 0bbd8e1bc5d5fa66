import { z } from 'zod';
import { shorten } from '@/lib/audit/text/shorten';
import { AppError, messageOf } from '@/lib/platform/errors';
import { isConfidential } from '@/lib/platform/http/address';
import { createHttpClient } from '@/lib/platform/http/client';
import { EVERY_RANGE } from './collect-options';

const TIMEOUT_MS = 60_000;
const MAX_BYTES = 64 * 1024 ** 2;
const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

export type AskPortal = <Reply>(route: string, reply: z.ZodType<Reply>, body?: unknown) => Promise<Reply>;

function originOf(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url && isConfidential(url)) return url.origin;
  const message =
    '--portal takes an https address, such as https://gatehouse.example.test, or an http one on this machine.';
  throw new AppError('invalid', message);
}

export function portalClient(address: string): AskPortal {
  const origin = originOf(address);
  const token = process.env.GATEHOUSE_TOKEN?.trim();
  if (!token || !/^[!-~]+$/.test(token)) {
    throw new AppError('invalid', '--portal needs an API token in GATEHOUSE_TOKEN. Make one on your account page.');
  }
  const credentials = { origin, headers: { authorization: `Bearer ${token}` } };
  return async (route, reply, body) => {
    const http = createHttpClient({
      allowedRanges: EVERY_RANGE,
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_BYTES,
      credentials,
    });
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    try {
      const response = await http.fetch(`${origin}/api/v1${route}`, body === undefined ? {} : init);
      const answer: unknown = await response.json().catch(() => null);
      const parsed = reply.safeParse(answer);
      if (response.ok && parsed.success) return parsed.data;
      const refusal = refusalSchema.safeParse(answer).data?.error.message;
      throw new Error(refusal ?? `It answered HTTP ${response.status}, and not as this version of Gatehouse does.`);
    } catch (error) {
      throw new AppError('unavailable', `Cannot use the portal at ${origin}: ${shorten(messageOf(error), 400)}`);
    } finally {
      await http.close();
    }
  };
}
