import path from 'node:path';
import { groupBy } from '@/lib/audit/snapshot/json';
import type { ContentFile, Contents } from '../../contents/contents';
import { isScript, plainText, stemOf } from './file-kinds';

/** A repository's files, indexed to find where a published file came from. */
export interface SourceTree {
  directory: string;
  files: ContentFile[];
  /** Those in the package's folder. */
  own: ContentFile[];
  /** The repository's path for one in the package's folder, if there is such a file. */
  at(file: string): string | undefined;
  text(file: string): Promise<string | null>;
  /** Files of the same name, likeliest first. */
  namesakes(file: string): string[];
  /** Scripts that it may have been compiled from, likeliest first. */
  counterparts(file: string): string[];
  /** The file with the same content, wherever it lies. */
  copyOf(file: string, bytes: Buffer): Promise<string | undefined>;
}

const CANDIDATES = 6;
const RANKED = 500;

/** How many of their innermost folders two paths share. */
function sharedFolders(one: string, other: string): number {
  const [ones = [], others = []] = [one, other].map((file) => file.split('/').reverse().slice(1));
  const differing = ones.findIndex((folder, index) => folder !== others[index]);
  return differing === -1 ? ones.length : differing;
}

export function sourceTree(contents: Contents, directory: string): SourceTree {
  const prefix = directory && `${directory}/`;
  const own = contents.files.filter((file) => file.path.startsWith(prefix));
  const files = [...own, ...contents.files.filter((file) => !file.path.startsWith(prefix))];
  const paths = new Set(files.map((file) => file.path));
  const byName = groupBy(paths, (file) => path.posix.basename(file));
  const byStem = groupBy([...paths].filter(isScript), stemOf);
  const bySize = groupBy(files, (file) => file.size);
  const at = (file: string): string | undefined => (paths.has(prefix + file) ? prefix + file : undefined);

  function likeliest(file: string, candidates: string[] = []): string[] {
    const score = (candidate: string): number =>
      (candidate.startsWith(prefix) ? 1000 : 0) + 20 * sharedFolders(file, candidate) - candidate.split('/').length;
    return candidates
      .slice(0, RANKED)
      .map((candidate) => ({ candidate, score: score(candidate) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, CANDIDATES)
      .map(({ candidate }) => candidate);
  }
  const namesakes = (file: string): string[] => likeliest(file, byName.get(path.posix.basename(file)));

  return {
    ...{ directory, files, own, at, namesakes },
    text: async (file) => plainText(await contents.read(file)),
    counterparts: (file) => likeliest(file, byStem.get(stemOf(file))),
    async copyOf(file, bytes) {
      const text = plainText(bytes);
      const sameSize = (bySize.get(bytes.length) ?? []).slice(0, CANDIDATES).map((other) => other.path);
      for (const candidate of new Set([at(file) ?? [], namesakes(file), sameSize].flat())) {
        const original = await contents.read(candidate);
        if (original.equals(bytes)) return candidate;
        // Undecodable bytes all read as U+FFFD, which would hide a difference.
        if (text !== null && !text.includes('\uFFFD') && plainText(original) === text) return candidate;
      }
      return undefined;
    },
  };
}
