import { backToSignIn, seeOther } from '@/app/api/redirects';
import { signIn, SignInRefused } from '@/app/auth';
import { takeAttempt } from '../attempt-cookie';

/** Where the identity provider sends the browser back. It redirects, so the address with the code is never a page. */
export async function GET(request: Request): Promise<Response> {
  const { search, searchParams } = new URL(request.url);
  const { attempt, next } = await takeAttempt(searchParams.get('state') ?? '');
  try {
    await signIn('sso', { query: search, attempt, redirect: false });
    return seeOther(next);
  } catch (error) {
    if (error instanceof SignInRefused) return backToSignIn(error.code, next);
    throw error;
  }
}
