import { AppError } from '@/lib/platform/errors';

const MEGABYTE = 1024 * 1024;

/** `a=1&a=2` reads like `a=1,2`, and an empty value like none. */
export function readQuery(url: URL): Record<string, string> {
  const pairs = [...new Set(url.searchParams.keys())].map((name) => [name, url.searchParams.getAll(name).join(',')]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== ''));
}

/** An empty body reads as `{}`. */
export async function readBody(request: Request, large: boolean): Promise<unknown> {
  const limit = (large ? 15 : 2) * MEGABYTE;
  const tooLarge = new AppError(
    'too-large',
    large ? 'The file is over 10 MB. Send a smaller one.' : 'The request is over 2 MB. Send less at once.',
  );
  if (Number(request.headers.get('content-length')) > limit) throw tooLarge;

  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limit) throw tooLarge;
    chunks.push(chunk);
  }
  if (size === 0) return {};

  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    // The parser's own message quotes the body, which may hold a secret.
    throw new AppError('invalid', 'The body is not valid JSON. Send one JSON object, in UTF-8.');
  }
}
