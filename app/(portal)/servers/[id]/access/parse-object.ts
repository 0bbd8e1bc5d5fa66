import { isObject } from '@/lib/audit/snapshot/json';

/** Throws `problem` in place of the parser's own message, which tells a person little. */
export function parseObject(text: string, problem: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    throw new Error(problem);
  }
  if (isObject(value)) return value;
  throw new Error(problem);
}
