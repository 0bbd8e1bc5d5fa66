import type { z } from 'zod';
import { plainProblem } from './plain-problem';

export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  'not-found': 404,
  'method-not-allowed': 405,
  conflict: 409,
  gone: 410,
  'too-large': 413,
  throttled: 429,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;

/** An expected failure. Its message is shown to the person, so it names the cause and the fix. */
export class AppError extends Error {
  override name = 'AppError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** Messages by input field, for forms. */
    readonly fields?: Record<string, string>,
  ) {
    super(message);
  }
}

/** By name, because Next bundles this module once per route and `instanceof` tells the copies apart. */
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === 'AppError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function parseOrRefuse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: plainProblem });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 10).map((issue) => [issue.path.join('.'), issue.message] as const);
  const message = problems
    .map(([field, problem]) => (field ? `${field}: ${problem}` : problem))
    .reduce((all, next) => `${all}${all.endsWith('.') ? '' : ';'} ${next}`);
  throw new AppError('invalid', message, Object.fromEntries(problems));
}

export function found<Row>(row: Row | null | undefined, what: string): Row {
  if (row == null) throw new AppError('not-found', `There is no such ${what}. Check the address or id.`);
  return row;
}

/** An error that a form shows at one of its fields. */
export function fieldError(field: string, message: string, code: ErrorCode = 'invalid'): AppError {
  return new AppError(code, message, { [field]: message });
}
