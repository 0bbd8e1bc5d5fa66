import { backToSignIn, seeOther } from '@/app/api/redirects';
import { sameSitePath } from '@/app/sign-in/same-site-path';
import { beginSso } from '@/lib/access/sso/code-flow';
import { isSsoRefused } from '@/lib/access/sso/refusals';
import { keepAttempt } from '../attempt-cookie';

export async function GET(request: Request): Promise<Response> {
  const next = sameSitePath(new URL(request.url).searchParams.get('next'));
  try {
    const { url, state, attempt } = await beginSso();
    await keepAttempt(state, attempt, next);
    return seeOther(url);
  } catch (error) {
    if (isSsoRefused(error)) return backToSignIn(error.refusal, next);
    throw error;
  }
}
