import { SECRET_PLACEHOLDER, type ExposedSecret } from '@/lib/audit/model/launch';
import type { Vault } from './vault';

export interface KnownSecret {
  name: string;
  kind: string;
  value: string;
}

/** A password such as "postgres" is also an ordinary word, and blanking that word would give it away. */
export function isDistinctive(value: string): boolean {
  return value.length >= 16 || (value.length >= 6 && /[A-Za-z]/.test(value) && /[^A-Za-z_-]/.test(value));
}

export function secretsIn(inline: Record<string, string>, exposed: readonly ExposedSecret[]): KnownSecret[] {
  return exposed.map(({ name, kind }) => ({ name, kind, value: inline[name] ?? '' }));
}

/** Takes out a secret where it stands again with nothing to give it away, such as a variable's value in a path. */
export function takeRepeats(
  text: string,
  location: ExposedSecret['location'],
  vault: Vault,
  others: readonly KnownSecret[],
): string {
  const secrets = [...secretsIn(vault.inline, vault.exposed), ...others]
    .filter(({ value }) => isDistinctive(value) && text.includes(value))
    .sort((a, b) => b.value.length - a.value.length);
  return secrets.reduce(
    (rest, { name, kind, value }) =>
      vault.take(rest, location, (current) => {
        const start = current.replace(SECRET_PLACEHOLDER, (taken) => '\0'.repeat(taken.length)).indexOf(value);
        return start < 0 ? [] : [{ name, kind, start, end: start + value.length }];
      }),
    text,
  );
}
