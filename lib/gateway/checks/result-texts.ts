import { isUtf8 } from 'node:buffer';
import { isObject } from '@/lib/audit/snapshot/json';

/** Nothing shorter can be an order or a secret. */
export const SHORTEST_TEXT = 8;

/** Base64 that a client shows as a picture, plays or saves. It is read if it is text after all. */
function isEncoded(holder: Record<string, unknown>, key: string, text: string): boolean {
  const holdsBytes =
    key === 'blob' ? 'uri' in holder : key === 'data' && (holder.type === 'image' || holder.type === 'audio');
  return holdsBytes && !/[^\w+/=\r\n-]/.test(text);
}

/** Every distinct string of a result, keys included. */
export function textsOf(result: unknown): string[] {
  const texts = new Set<string>();
  const pending = [result];
  for (const value of pending) {
    if (typeof value === 'string') texts.add(value);
    else if (Array.isArray(value)) for (const item of value) pending.push(item);
    else if (isObject(value)) {
      for (const [key, member] of Object.entries(value)) {
        texts.add(key);
        if (typeof member !== 'string') pending.push(member);
        else if (isEncoded(value, key, member)) {
          const bytes = Buffer.from(member, 'base64');
          if (isUtf8(bytes)) texts.add(bytes.toString());
        } else {
          // A password is known by the name that it stands under.
          texts.add(member);
          if (member.length < 200 && /pass|pwd|secret|token|key|credential|auth/i.test(key)) {
            texts.add(JSON.stringify({ [key]: member }));
          }
        }
      }
    }
  }
  return [...texts].filter((text) => text.length >= SHORTEST_TEXT);
}
