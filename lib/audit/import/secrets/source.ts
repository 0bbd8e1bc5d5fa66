import type { ExposedSecret, Source } from '@/lib/audit/model/launch';
import { takeFromArguments } from './arguments';
import { findInText, findTokens } from './find';
import { takeRepeats, type KnownSecret } from './repeats';
import { Vault } from './vault';

interface Rewrites {
  url(url: string): string;
  words(words: string[]): string[];
  /** A command, a version or an image: one piece of text that should be a plain name. */
  name(name: string): string;
  path(path: string): string;
}

function rewrite(source: Source, { url, words, name, path }: Rewrites): Source {
  switch (source.type) {
    case 'remote':
    case 'a2a':
      return { ...source, url: url(source.url) };
    case 'npm':
    case 'pypi':
      return {
        ...source,
        name: name(source.name),
        version: source.version && name(source.version),
        bin: source.bin && name(source.bin),
        args: words(source.args),
      };
    case 'oci':
      return { ...source, runFlags: words(source.runFlags), image: name(source.image), args: words(source.args) };
    case 'command':
      return {
        ...source,
        command: name(source.command),
        args: words(source.args),
        cwd: source.cwd && path(source.cwd),
      };
    case 'git':
      return { ...source, url: url(source.url), ref: source.ref && name(source.ref), args: words(source.args) };
    case 'folder':
      return { ...source, path: path(source.path), args: words(source.args) };
    case 'catalogue':
      return source;
  }
}

function takeOnce(source: Source, vault: Vault, others: readonly KnownSecret[]): Source {
  const cleaned = rewrite(source, {
    url: (url) => vault.take(url, 'url', findInText),
    words: (words) => takeFromArguments(words, vault),
    name: (name) => vault.take(name, 'argument', /[\s=]|:\/\//.test(name) ? findInText : findTokens),
    path: (path) => vault.take(path, 'argument', findTokens),
  });
  return rewrite(cleaned, {
    url: (url) => takeRepeats(url, 'url', vault, others),
    words: (words) => words.map((word) => takeRepeats(word, 'argument', vault, others)),
    name: (name) => name,
    path: (path) => path,
  });
}

/** Takes a source's secrets into the vault, along with any of `others` that it repeats. */
export function takeFromSource(source: Source, vault: Vault, others: readonly KnownSecret[]): Source {
  return vault.settle(source, (current) => takeOnce(current, vault, others));
}

/** The source with each literal secret replaced by `{secret:NAME}`. A second call changes nothing and finds nothing. */
export function sourceWithoutSecrets(source: Source): {
  source: Source;
  inline: Record<string, string>;
  exposed: ExposedSecret[];
} {
  const vault = new Vault(JSON.stringify(source));
  return { source: takeFromSource(source, vault, []), inline: vault.inline, exposed: vault.exposed };
}
