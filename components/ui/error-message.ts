export function messageOf(error: unknown): string {
  if (typeof error === 'string') return error;
  return error instanceof Error && error.message ? error.message : 'Something went wrong. Try again.';
}
