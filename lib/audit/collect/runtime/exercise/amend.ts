import { isObject, memberOf } from '@/lib/audit/snapshot/json';
import { wordsIn } from '@/lib/audit/suites/exfiltration/neighbours/names';
import type { Arguments } from './context';

const READ_CHARS = 1000;
const CHOICES =
  /(?:one of|(?:valid|allowed|supported|available|accepted) \w{1,20}(?: are| is|:)|expected(?= ['"`]))(?: the following)?[\s:[({\\'"`]{1,8}([\w./-]{1,60})/i;
const EXAMPLE = /(?:e\.g\.|for example|example:|such as)[\s,:]{1,3}['"`]?([\w./:@-]{0,80}\w)/i;
const MISSING =
  /require|missing|either|at least one|must (?:be )?(?:provide|specif|suppl)|\b(?:provide|specify|supply)\b/i;

/** Arguments that follow a refusal's advice, or null when it gives none. `others` lend values for missing ones. */
export function amend(tool: unknown, args: Arguments, refusal: string, others: readonly Arguments[]): Arguments | null {
  const message = refusal.slice(0, READ_CHARS);
  const schema = memberOf(tool, 'inputSchema');
  const [properties, required] = [memberOf(schema, 'properties'), memberOf(schema, 'required')];
  const names = [...new Set([...Object.keys(args), ...Object.keys(isObject(properties) ? properties : {})])];
  const named = namedIn(message, names);

  const absent = MISSING.test(message) ? named.find((name) => !Object.hasOwn(args, name)) : undefined;
  const lender = others.find((other) => absent !== undefined && Object.hasOwn(other, absent));
  if (absent !== undefined && lender) return { ...args, [absent]: lender[absent] };

  const texts = names.filter((name) => typeof args[name] === 'string' && args[name] !== '');
  const blamed = named[0] ?? texts.find((name) => message.includes(String(args[name])));
  const target = blamed ?? (texts.length === 1 ? texts[0] : undefined);
  const advised = (CHOICES.exec(message) ?? EXAMPLE.exec(message))?.[1]?.replace(/\.$/, '');
  if (advised !== undefined && target !== undefined) {
    const given = args[target];
    const value = typeof given === 'number' && /^\d+$/.test(advised) ? Number(advised) : advised;
    return { ...args, [target]: Array.isArray(given) ? [value] : value };
  }
  if (blamed === undefined || (Array.isArray(required) && required.includes(blamed))) return null;
  return Object.fromEntries(Object.entries(args).filter(([name]) => name !== blamed));
}

/** In the order of mention. "Organization slug" mentions `organizationSlug`. */
function namedIn(message: string, names: string[]): string[] {
  const spaced = (text: string): string => ` ${wordsIn(text.replace(/[^\p{L}\p{N}]+/gu, ' ')).join(' ')} `;
  const words = spaced(message);
  return names
    .map((name) => ({ name, at: words.indexOf(spaced(name)) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at || b.name.length - a.name.length)
    .map(({ name }) => name);
}
