import { isBuiltin } from 'node:module';
import manifest from '@/package.json';

/** A checkout has every package, so it would not show that an installed copy lacks one. */
export function requireDependency(specifier: string, importer: string): void {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? specifier;
  if (isBuiltin(specifier) || name in manifest.dependencies) return;
  throw new Error(`${importer} imports ${name}. Add it to "dependencies" in package.json.`);
}
