import { z } from 'zod';

/** Why there is nothing to judge. It becomes the outcome of the rules that would have judged it. */
const unobservedSchema = z.union([
  z.strictObject({ notApplicable: z.string() }),
  z.strictObject({ skipped: z.string() }),
]);
export type Unobserved = z.infer<typeof unobservedSchema>;

export const orUnobserved = <Schema extends z.ZodType>(schema: Schema) => z.union([unobservedSchema, schema]);
export const orReason = <Schema extends z.ZodType>(schema: Schema) => orUnobserved(schema).optional();

export function isObserved<Value extends object>(value: Value | Unobserved | undefined): value is Value {
  return value !== undefined && !('notApplicable' in value) && !('skipped' in value);
}

export function reasonOf(unobserved: Unobserved): string {
  return 'skipped' in unobserved ? unobserved.skipped : unobserved.notApplicable;
}

/** Opens the reason of a check that was skipped only because the listing failed. */
export const UNLISTED = 'The server could not be listed, so';
