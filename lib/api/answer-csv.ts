import { z } from 'zod';
import { parseOrRefuse } from '@/lib/platform/errors';
import { streamCsv } from '@/lib/sheets/stream-csv';
import type { Call, Operation } from './operation';
import type { Sheet } from './sheets/sheet';

/** More than a client may ask for, since every page also counts the whole list. */
const PAGE_ROWS = 500;

export const formatSchema = z.enum(['json', 'csv'], 'Ask for json or csv.');

/** `format=csv`, or else an Accept header that names nothing but CSV: a client that also takes JSON gets that. */
export function wantsCsv(request: Request, query: Record<string, string>): boolean {
  const { format } = parseOrRefuse(z.object({ format: formatSchema.optional() }), query);
  return format ? format === 'csv' : /^text\/csv\s*(?:;[^,]*)?$/i.test(request.headers.get('accept') ?? '');
}

/** Every page of a list, through the operation itself, so that its filters, order and permissions hold. */
export function listAsCsv(
  operation: Operation,
  sheet: Sheet,
  call: Call<unknown, unknown>,
): Promise<ReadableStream<Uint8Array>> {
  return streamCsv(sheet.columns, async (cursor) => {
    const query = { ...(call.query as object | undefined), cursor, limit: PAGE_ROWS };
    const reply = operation.reply.parse(await operation.run({ ...call, query })) as { nextCursor?: string | null };
    return { rows: await sheet.rowsOf(reply), nextCursor: reply.nextCursor ?? null };
  });
}
