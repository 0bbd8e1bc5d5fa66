import { Prisma } from '@/lib/platform/db';

/**
 * SQL for an event that is real use of a server: a call that was forwarded and answered, and no mere listing. An error
 * with no bytes of response is the gateway's own, as for a malformed request or a server that is down.
 */
export const IS_USE = Prisma.sql`
  kind = 'call' AND NOT synthetic AND outcome IN ('ok', 'error')
  AND (outcome = 'ok' OR "responseBytes" IS DISTINCT FROM 0)
  AND (tool IS NOT NULL OR method IN ('resources/read', 'prompts/get'))`;
