import path from 'node:path';
import { MEGABYTE } from '../../limits';
import { BUILD_FOLDER, isScript, NOT_SHIPPED, SCRIPT } from './file-kinds';
import { readScript, unescaped, type ScriptMarks } from './read-script';
import type { SourceTree } from './source-tree';
import { hostsIn, libraryOf, packageOf, wordsIn } from './words';

/** Everything in a repository that a build could have carried into its output. */
export interface Vocabulary {
  words: Set<string>;
  /** Neighbouring words, so that a new sentence of old words is seen. */
  pairs: Set<string>;
  hosts: Set<string>;
  packages: Set<string>;
  calls: Set<string>;
  /** The libraries that the package's own code uses, which a bundler may inline. */
  libraries: Set<string>;
  /** Files that its code imports and the repository lacks, which the build must write. */
  generated: Set<string>;
  scripts: Map<string, ScriptMarks>;
  /** False when the repository was too large to read whole. */
  complete: boolean;
}

const MAX_BYTES = 32 * MEGABYTE;
const INLINABLE = /\.(json|md|txt|html?|css|scss|svg|sql|ya?ml|toml|graphql|gql|proto|xml|hbs|ejs|py|sh)$/i;
const LOCKFILE = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|npm-shrinkwrap\.json)$/;

export async function vocabularyOf(tree: SourceTree): Promise<Vocabulary> {
  const known: Vocabulary = {
    ...{ words: new Set(), pairs: new Set(), hosts: new Set(), packages: new Set(), calls: new Set() },
    ...{ libraries: new Set(), generated: new Set(), scripts: new Map(), complete: true },
  };
  const shipped = (file: string): boolean =>
    !NOT_SHIPPED.test(file.startsWith(tree.directory) ? file.slice(tree.directory.length) : file);
  const own = new Set(tree.own.map((file) => file.path).filter((file) => isScript(file) && shipped(file)));
  const bare = (file: string): string => file.replace(/(\.d)?\.([cm]?[jt]sx?|json|vue|svelte)$/, '');
  const present = new Set(tree.files.flatMap((file) => [bare(file.path), path.posix.dirname(file.path)]));
  let budget = MAX_BYTES;

  for (const { path: file, size } of tree.files) {
    if (!(SCRIPT.test(file) || INLINABLE.test(file)) || LOCKFILE.test(file)) continue;
    if (size > budget) {
      known.complete = false;
      continue;
    }
    budget -= size;
    const text = (await tree.text(file)) ?? '';
    const decoded = unescaped(text);
    // A text file is inlined with its backslashes, and a script's strings without.
    for (const reading of decoded === text ? [text] : [text, decoded]) {
      wordsIn(reading).forEach((word, index, words) => {
        known.words.add(word);
        known.pairs.add(`${words[index - 1]} ${word}`);
      });
    }
    for (const host of hostsIn(decoded)) known.hosts.add(host);
    if (!isScript(file)) continue;
    const marks = await readScript(text);
    known.scripts.set(file, { ...marks, strings: [], calls: [] });
    for (const { value } of marks.strings) if (/^[\w.-]{4,253}$/.test(value)) known.hosts.add(value.toLowerCase());
    if (!shipped(file)) continue;
    for (const { value } of marks.imports) known.packages.add(packageOf(value) ?? value);
    for (const call of marks.mentions.keys()) known.calls.add(call);
    // A folder with no code of its own is filled from elsewhere in the repository.
    if (own.size > 0 && !own.has(file)) continue;
    for (const library of marks.usedImports.map(libraryOf)) if (library) known.libraries.add(library);
    for (const specifier of marks.usedImports.filter((value) => value.startsWith('.'))) {
      const target = path.posix.join(file, '..', specifier.replace(/\?.*/, '')).replace(/\/$/, '');
      if (!present.has(bare(target)) && !BUILD_FOLDER.test(`${target}/`)) known.generated.add(target);
    }
  }
  return known;
}
