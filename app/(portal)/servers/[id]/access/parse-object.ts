import { isObject, tryJson } from '@/lib/audit/snapshot/json';

/** Throws `problem` in place of the parser's own message, which tells a person little. */
export function parseObject(text: string, problem: string): Record<string, unknown> {
  const value = tryJson(text.trim());
  if (isObject(value)) return value;
  throw new Error(problem);
}
