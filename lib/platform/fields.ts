import { z } from 'zod';

const UNSTORABLE = /[\0\p{Surrogate}]/gu;

/** PostgreSQL refuses NUL and lone surrogates, so text from a server is stored with them spelled out. */
export function storable(text: string): string {
  return text.replace(UNSTORABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** An http or https address with no user name or password in it. */
export function isPlainAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password;
}

/** Text that a person typed. */
export function textField(max: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(max, `Keep this to ${max} characters.`)
    .refine((text) => storable(text) === text, 'Remove the NUL or broken Unicode character.');
}

export function requiredText(max: number, message = 'This cannot be empty.'): z.ZodString {
  return textField(max).min(1, message);
}

export const idField = z.string().regex(/^[\w-]{1,64}$/, 'This is not an id.');
export const timeField = z.iso.datetime();
export const reasonField = requiredText(2000, 'Give a reason; it goes into the trail.');
export const emailField = z.string().trim().toLowerCase().max(254).pipe(z.email('Enter an email address.'));
export const refSchema = z.object({ id: z.string(), name: z.string() });
export type Ref = z.infer<typeof refSchema>;

/** A query parameter that takes several values, as in `severity=high,critical`. */
export function listParam<Item extends z.ZodType<string>>(item: Item) {
  const split = (value: string | z.input<Item>[]): unknown =>
    typeof value === 'string' ? value.split(',').filter(Boolean) : value;
  return z.preprocess(split, z.array(item).max(200)).default([]);
}

export const flagParam = z.union([z.boolean(), z.stringbool()]).optional();
