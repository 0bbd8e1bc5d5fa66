import type { z } from 'zod';

/** Undefined for text that is not JSON of this shape. The parser's own message is dropped, as it quotes the text. */
export function parseJson<Value>(text: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
