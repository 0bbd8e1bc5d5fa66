import { z } from 'zod';
import type { ModelSettings } from '@/lib/platform/config';

export interface Prompt {
  system: string;
  user: string;
}

export interface Reply {
  ending: 'finished' | 'truncated' | 'refused';
  text: string;
}

interface Api {
  /** The endpoint's path, from a base address as that vendor's own clients take it. */
  path(base: string): string;
  headers(key: string | null): Record<string, string>;
  body(model: string, prompt: Prompt): object;
  reply: z.ZodType<Reply>;
}

/** Both vendors' reasons for stopping. Compatible servers add their own words for a normal end. */
function endingOf(reason: string | null | undefined): Reply['ending'] {
  if (['refusal', 'content_filter'].some((word) => reason?.startsWith(word))) return 'refused';
  const cut = ['length', 'max_tokens', 'model_context_window_exceeded', 'pause_turn'];
  return cut.includes(reason ?? '') ? 'truncated' : 'finished';
}

const textBlocks = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((blocks) => blocks.map(({ type, text = '' }) => (type === 'text' ? text : '')).join(''));

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.union([z.string(), textBlocks]).nullish(), refusal: z.string().nullish() }),
});

// Only what every model takes is sent: some refuse a temperature, and servers disagree on how to cap a chat reply.
export const APIS: Record<ModelSettings['api'], Api> = {
  openai: {
    path: (base) => (base.endsWith('/chat/completions') ? base : `${base || '/v1'}/chat/completions`),
    headers: (key) => ({ ...(key ? { authorization: `Bearer ${key}` } : {}) }),
    body: (model, { system, user }) => ({
      model,
      messages: [
        { role: 'system', content: system },
        { role: 'user', content: user },
      ],
    }),
    reply: z.object({ choices: z.tuple([choice], z.unknown()) }).transform(({ choices: [first] }) => ({
      ending: first.message.refusal ? 'refused' : endingOf(first.finish_reason),
      text: first.message.content ?? '',
    })),
  },
  anthropic: {
    path: (base) => (base.endsWith('/messages') ? base : `${base.replace(/\/v1$/, '')}/v1/messages`),
    headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key ? { 'x-api-key': key } : {}) }),
    body: (model, { system, user }) => ({
      model,
      max_tokens: 8192,
      system,
      messages: [{ role: 'user', content: user }],
    }),
    reply: z
      .object({ content: textBlocks, stop_reason: z.string().nullish() })
      .transform(({ content, stop_reason }) => ({ ending: endingOf(stop_reason), text: content })),
  },
};
