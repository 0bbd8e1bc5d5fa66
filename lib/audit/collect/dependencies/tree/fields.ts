import { isFields, textAt, valueAt, type Fields } from '@/lib/audit/import/values';
import type { Dependency } from '@/lib/audit/model/dependencies';

// Lockfiles are written by many versions of many tools, so a field of an unexpected type counts as absent.

export function fieldsAt(value: unknown, ...path: string[]): Fields {
  const found = valueAt(value, ...path);
  return isFields(found) ? found : {};
}

/** What a package.json, or an entry modelled on one, needs at run time. */
export function runtimeNeeds(manifest: unknown): Fields {
  const kinds = ['peerDependencies', 'optionalDependencies', 'dependencies'];
  return Object.fromEntries(kinds.flatMap((kind) => Object.entries(fieldsAt(manifest, kind))));
}

/** The strongest hash of a Subresource Integrity list. */
export function integrityAt(entry: unknown): string | undefined {
  const hashes = textAt(entry, 'integrity')?.split(/\s+/) ?? [];
  return hashes.find((hash) => hash.startsWith('sha512-')) ?? hashes[0];
}

/** Where an npm package is fetched from, given its address or specifier. Undefined for a registry. */
export function originOf(address: string): Dependency['origin'] {
  if (/^(git[+:@]|github:|gitlab:|bitbucket:|ssh:)|\.git(#|$)|#commit=|\/\/codeload\./.test(address)) return 'git';
  if (/^(file|link|portal|workspace):/.test(address)) return 'local';
  return /^https?:/.test(address) && !/\/-\/|\/download\/@/.test(address) ? 'url' : undefined;
}
