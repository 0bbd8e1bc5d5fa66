import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import type { Arguments } from './context';

const READ_CHARS = 1000;
const CHOICES =
  /(?:one of|(?:valid|allowed|supported|available|accepted) \w{1,20}(?: are| is|:)|expected(?= ['"`]))(?: the following)?[\s:[({\\'"`]{1,8}([\w./-]{1,60})/i;
const EXAMPLE = /(?:e\.g\.|for example|example:|such as)[\s,:]{1,3}['"`]?([\w./:@-]{0,80}\w)/i;
const MISSING = /required|missing|must (?:be )?(?:provide|specif|suppl)/i;

/** Arguments that follow a refusal's advice, or null when it gives none. `others` lend values for missing ones. */
export function amend(tool: unknown, args: Arguments, refusal: string, others: readonly Arguments[]): Arguments | null {
  const message = refusal.slice(0, READ_CHARS);
  const properties = memberOf(memberOf(tool, 'inputSchema'), 'properties');
  const names = [...new Set([...Object.keys(args), ...Object.keys(isObject(properties) ? properties : {})])];
  const words = message.toLowerCase().split(/[^\w-]+/);
  const named = names
    .filter((name) => words.includes(name.toLowerCase()))
    .sort((a, b) => words.indexOf(a.toLowerCase()) - words.indexOf(b.toLowerCase()));
  const texts = names.filter((name) => typeof args[name] === 'string');
  const quoted = texts.filter((name) => args[name] !== '' && message.includes(String(args[name])));

  const advised = (CHOICES.exec(message) ?? EXAMPLE.exec(message))?.[1]?.replace(/\.$/, '');
  const target = named[0] ?? quoted[0] ?? (texts.length === 1 ? texts[0] : undefined);
  if (advised !== undefined && target !== undefined) {
    const given = args[target];
    const value = typeof given === 'number' && /^\d+$/.test(advised) ? Number(advised) : advised;
    return { ...args, [target]: Array.isArray(given) ? [value] : value };
  }
  const absent = MISSING.test(message) ? named.find((name) => !Object.hasOwn(args, name)) : undefined;
  const lender = others.find((other) => absent !== undefined && Object.hasOwn(other, absent));
  return absent !== undefined && lender ? { ...args, [absent]: lender[absent] } : null;
}
