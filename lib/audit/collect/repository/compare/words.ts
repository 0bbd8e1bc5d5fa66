import { isBuiltin } from 'node:module';

/** The words in the helpers that TypeScript, Babel, SWC, esbuild, Rollup and webpack add to their output. */
export const COMPILER_WORDS: ReadonlySet<string> = new Set(
  `use strict client server esmodule default module modules exports export object function undefined symbol string number
  boolean bigint prototype constructor proto value values return throw next normal break continue done error typeerror
  iterator iterable asynciterator asyncdispose dispose disposable tostringtag toprimitive generator generatorfunction
  already executing running class extends null private member members method field accessor accessors static defined
  without getter setter cannot read write from whose declare declared writable operator expected decoration decorator
  decorators initializers initializer addinitializer after before completed access init kind name metadata design type
  paramtypes returntype suppressed suppressederror during disposal dynamic require supported same more than once call
  called super this hasn been initialised initialized expression must either derived constructors only invalid attempt
  attempted spread destructure iterate instance order array arrays objects have arguments primitive element present
  elements twice right hand side should readonly statement catch finally illegal provide does result root suspended
  suspendedstart suspendedyield start yield invoke await async regeneratorruntime found find code file filename dirname
  document script currentscript baseuri tagname href window global self this commonjs dynamically please configure
  dynamicrequiretargets ignoredynamicrequires option rollup plugin appropriately work could calling environment doesn
  expose that with webpack chunk chunks loading failed missing timeout load automatic publicpath browser production
  development length enumerable configurable index main node type rejected fulfilled then assign being provided
  descriptor declaration property true false https http rolldown depth bundling external details`.split(/\s+/),
);

/** Packages that compilers import on their own. */
const COMPILER_PACKAGES =
  /^(tslib|@babel\/runtime[\w-]*|@swc\/helpers|@oxc-project\/runtime|core-js|regenerator-runtime|module|url|path)$/;

export function isCompilerPackage(name: string): boolean {
  return COMPILER_PACKAGES.test(name);
}

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
}

/** The hosts of web and mail addresses, and IPv4 addresses. */
export function hostsIn(text: string): string[] {
  const found = text.matchAll(/(?::\/\/|\w@)((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})\b|\b((?:\d{1,3}\.){3}\d{1,3})\b/gi);
  return [...found].map(([, name, address]) => (name ?? address ?? '').toLowerCase());
}

/** Null for a path, or an alias of one. */
export function packageOf(specifier: string): string | null {
  if (/^([./#~]|@\/|$)/.test(specifier)) return null;
  const parts = specifier.replace(/^node:/, '').split('/');
  return parts.slice(0, specifier.startsWith('@') ? 2 : 1).join('/');
}

export function libraryOf(specifier: string): string | null {
  return isBuiltin(specifier) || /^(node|bun):/.test(specifier) ? null : packageOf(specifier);
}
