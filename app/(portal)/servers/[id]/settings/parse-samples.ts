import { messageOf } from '@/components/ui/error-message';
import { isObject } from '@/lib/audit/snapshot/json';

export type Sample = Record<string, unknown>;

/** One object of arguments, or a list of them. */
export function parseSamples(text: string): { samples: Sample[] } | { error: string } {
  const example = 'Give an object such as {"path": "{work}/notes.md"}, or a list of them.';
  if (text.trim() === '') return { error: example };
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (thrown) {
    return { error: `This is not JSON. ${messageOf(thrown)}` };
  }
  const samples: unknown[] = Array.isArray(value) ? value : [value];
  if (samples.length === 0) return { error: example };
  if (samples.every(isObject)) return { samples };
  return { error: `Sample ${samples.findIndex((sample) => !isObject(sample)) + 1} is not an object. ${example}` };
}
