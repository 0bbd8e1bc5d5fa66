import { Prisma } from '@/lib/platform/db';

/** SQL for an event that is real use of a server: a call that was forwarded and answered, and no mere listing. */
export const IS_USE = Prisma.sql`
  kind = 'call' AND NOT synthetic AND outcome IN ('ok', 'error')
  AND (tool IS NOT NULL OR method IN ('resources/read', 'prompts/get'))`;
