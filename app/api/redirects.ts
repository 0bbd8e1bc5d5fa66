export function seeOther(location: string): Response {
  return new Response(null, { status: 303, headers: { location, 'cache-control': 'no-store' } });
}

export function backToSignIn(refused: string, next: string): Response {
  return seeOther(`/sign-in?${new URLSearchParams({ refused, next })}`);
}
