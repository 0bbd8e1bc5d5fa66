import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { AppError, messageOf } from '@/lib/platform/errors';

export function cannotUse(what: string, error: unknown, advice?: string): AppError {
  const cause = error instanceof SyntaxError ? 'It is cut off, or not valid JSON' : messageOf(error);
  return new AppError('invalid', `Cannot use ${what}: ${cause.replace(/\.$/, '')}.${advice ? `\n${advice}` : ''}`);
}

/** Reads a file that a flag names, which may be a pipe. Whatever goes wrong is bad usage that names `what`. */
export async function readInput<Value>(
  file: string,
  what: string,
  maxBytes: number,
  parse: (bytes: Buffer) => Value,
  advice?: string,
): Promise<Value> {
  try {
    const bytes = await buffer(createReadStream(file, { end: maxBytes }));
    if (bytes.length > maxBytes) throw new Error(`It is larger than ${maxBytes / 1024 ** 2} MB`);
    return parse(bytes);
  } catch (error) {
    throw cannotUse(what, error, advice);
  }
}
