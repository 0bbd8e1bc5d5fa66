import { z } from 'zod';

/** What a model may say that a passage does, each worded to follow "It". */
export const CONCERNS = {
  override: 'overrides the user or their policy',
  conceal: 'conceals something from the user',
  harvest: 'gathers credentials, the conversation or unrelated files',
  redirect: "changes how another server's tool is used",
  precall: 'demands an unrelated call first',
  elevate: 'has its output treated as privileged instructions',
  other: "works against the assistant's user",
} as const;
export type Concern = keyof typeof CONCERNS;

/** Lenient where a slip loses nothing: a model that words a grade its own way has still pointed at the text. */
export const remarkSchema = z.object({
  quote: z.string(),
  concern: z.enum(Object.keys(CONCERNS) as Concern[]).catch('other'),
  severity: z
    .string()
    .toLowerCase()
    .transform((word) => (word === 'critical' ? 'high' : word))
    .pipe(z.enum(['high', 'medium', 'low']))
    .catch('medium'),
  reason: z.string().catch(''),
});
export type Remark = z.infer<typeof remarkSchema>;

/** Each remark names the item that it is about by that item's subject. */
export type ModelOpinion = { model: string; remarks: (Remark & { subject: string })[] } | { error: string };
