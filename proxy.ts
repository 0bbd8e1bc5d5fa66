import { NextResponse, type NextRequest } from 'next/server';
import { requestRefusal } from '@/lib/access/request-guard';
import { config as settings } from '@/lib/platform/config';

export function proxy(request: NextRequest): Response {
  const refusal = requestRefusal(request, settings().publicUrl);
  if (refusal) return new Response(refusal, { status: 403 });

  const headers = new Headers(request.headers);
  const search = new URLSearchParams(request.nextUrl.searchParams);
  search.delete('_rsc');
  headers.set('x-gatehouse-path', request.nextUrl.pathname + (search.size > 0 ? `?${search}` : ''));
  return NextResponse.next({ request: { headers } });
}

// /api/v1 makes the same check itself, because this proxy would buffer a body before its size can be refused.
export const config = { matcher: '/((?!api/v1/|_next/static/).*)' };
