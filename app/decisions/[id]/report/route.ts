import { requirePage } from '@/app/require-page';
import { exportReport } from '@/lib/packs/export-pack';
import { ERROR_STATUS, isAppError } from '@/lib/platform/errors';

/** The document that the archive holds, as a page. The API only ever answers with attachments. */
export async function GET(request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const actor = await requirePage('fleet:read');
  const nonce = request.headers.get('x-gatehouse-nonce') ?? '';
  const id = encodeURIComponent((await params).id);
  try {
    const { bytes } = await exportReport(actor, id, { nonce });
    const headers = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' };
    return new Response(new Uint8Array(bytes), { headers });
  } catch (error) {
    if (!isAppError(error)) throw error;
    return new Response(error.message, { status: ERROR_STATUS[error.code] });
  }
}
