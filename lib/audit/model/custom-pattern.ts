import { z } from 'zod';
import { requiredText, storable, textField } from '@/lib/platform/fields';
import { severitySchema } from './severity';

/** The rule that runs every pattern. */
export const CUSTOM_PATTERN_RULE = 'poisoning.custom-pattern';

export const expressionSchema = z.strictObject({
  // Not trimmed: a space at either end is part of the expression.
  expression: z
    .string()
    .min(1, 'Write a pattern.')
    .max(1000, 'Keep this to 1000 characters.')
    .refine((text) => storable(text) === text, 'Write a NUL as \\x00, and remove any broken Unicode character.')
    .describe('A regular expression in RE2 syntax.'),
  caseSensitive: z.boolean().default(false),
});
export type Expression = z.infer<typeof expressionSchema>;

export const customPatternSchema = expressionSchema.extend({
  id: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,47}$/, 'An id has up to 48 lower-case letters, digits and hyphens, like paste-sites.')
    .describe('Permanent. The rule is known as `custom.<id>`.'),
  title: requiredText(120),
  severity: severitySchema,
  why: requiredText(2000),
  example: textField(1000).default(''),
  remedy: requiredText(2000),
});
export type CustomPattern = z.infer<typeof customPatternSchema>;

const RULE_PREFIX = 'custom.';

export function ruleIdOfPattern(id: string): string {
  return `${RULE_PREFIX}${id}`;
}

export function patternIdOfRule(rule: string): string | null {
  return rule.startsWith(RULE_PREFIX) ? rule.slice(RULE_PREFIX.length) : null;
}

/** How the subject of each of a pattern's findings starts. */
export function subjectPrefixOf(id: string): string {
  return `${id}:`;
}

export function patternIdOfFinding({ rule, subject }: { rule: string; subject: string }): string | null {
  return rule === CUSTOM_PATTERN_RULE && subject.includes(':') ? subject.slice(0, subject.indexOf(':')) : null;
}

/** All that decides what a pattern matches, as one line. */
export function expressionText({ expression, caseSensitive }: Expression): string {
  return `/${expression}/${caseSensitive ? '' : 'i'}`;
}
