import { seeOther } from '@/app/api/redirects';
import { signedInActor } from '@/app/auth';
import { answer } from '@/lib/api/answer';
import { API_ROOT } from '@/lib/api/routes';
import type { Completion } from '@/lib/connections/schemas';

/**
 * Where an authorization server sends the browser back. It answers with a redirect whatever happens, so the address
 * with the code never becomes a page or an entry to go back to. The state is what guards against forged requests.
 */
export async function GET(request: Request): Promise<Response> {
  const { search, origin } = new URL(request.url);
  const completion = new Request(`${origin}${API_ROOT}/sign-in-completions`, {
    method: 'POST',
    headers: { host: request.headers.get('host') ?? '' },
    body: JSON.stringify({ query: search }),
  });
  const reply = await answer(completion, signedInActor);
  return seeOther(reply.ok ? ((await reply.json()) as Completion).page : '/connect');
}
