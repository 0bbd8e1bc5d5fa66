import { log } from '@/lib/platform/log';
import { csvHeading, csvLines, csvRows, type Columns } from './csv';
import { EXPORT_ROWS, INCOMPLETE } from './limits';

export interface RowPage<Row> {
  rows: Row[];
  nextCursor: string | null;
}
type ReadPage<Row> = (cursor?: string) => Promise<RowPage<Row>>;

async function* chunksOf<Row>(
  columns: Columns<Row>,
  first: RowPage<Row>,
  readPage: ReadPage<Row>,
  limit: number,
): AsyncGenerator<string> {
  yield csvHeading(columns);
  let page = first;
  for (let room = limit; ;) {
    yield csvRows(columns, page.rows.slice(0, room));
    room -= page.rows.length;
    if (room >= 0 && !page.nextCursor) return;
    if (room <= 0) {
      return yield csvLines([[`${INCOMPLETE} it stops at ${limit.toLocaleString('en')} rows. Narrow the filters.`]]);
    }
    page = await readPage(page.nextCursor ?? undefined);
    // A cursor is a row, and leads nowhere once that row has been removed.
    if (page.rows.length === 0) return yield csvLines([[`${INCOMPLETE} the list changed meanwhile. Export it again.`]]);
  }
}

/**
 * Reads a page whenever the receiver is ready for one. The first is read at once, so that a refusal is an ordinary
 * error; a later failure breaks the download off, which no client takes for a whole file.
 */
export async function streamCsv<Row>(
  columns: Columns<Row>,
  readPage: ReadPage<Row>,
  limit = EXPORT_ROWS,
): Promise<ReadableStream<Uint8Array>> {
  const chunks = chunksOf(columns, await readPage(), readPage, limit);
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next().catch((error: unknown) => {
        log.error({ err: error }, 'An export failed part of the way');
        throw error;
      });
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
}
