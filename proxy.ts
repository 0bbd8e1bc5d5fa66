import { randomBytes } from 'node:crypto';
import { NextResponse, type NextRequest } from 'next/server';
import { contentSecurityPolicy } from '@/lib/access/content-security-policy';
import { requestRefusal } from '@/lib/access/request-guard';
import { config as settings } from '@/lib/platform/config';

export function proxy(request: NextRequest): Response {
  const refusal = requestRefusal(request, settings().publicUrl);
  if (refusal) return new Response(refusal, { status: 403 });

  const headers = new Headers(request.headers);
  const search = new URLSearchParams(request.nextUrl.searchParams);
  search.delete('_rsc');
  headers.set('x-gatehouse-path', request.nextUrl.pathname + (search.size > 0 ? `?${search}` : ''));

  const nonce = randomBytes(16).toString('base64');
  const policy = contentSecurityPolicy(nonce);
  headers.set('x-gatehouse-nonce', nonce);
  // Next takes the nonce for its own scripts from the request.
  headers.set('content-security-policy', policy);
  const response = NextResponse.next({ request: { headers } });
  response.headers.set('content-security-policy', policy);
  if (settings().publicUrl.startsWith('https:')) response.headers.set('strict-transport-security', 'max-age=31536000');
  return response;
}

// /api/v1 makes the same check itself, because this proxy would buffer a body before its size can be refused.
// /metrics takes no cookie, and is scraped under names that people never type.
export const config = { matcher: '/((?!api/v1/|metrics$|_next/static/).*)' };
