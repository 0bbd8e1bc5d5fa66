import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as kinds from './file-kinds';
import { judgePackageJson, judgePythonMetadata } from './judge-manifest';
import { explainPython } from './judge-python';
import type { Verdict } from './judge-script';
import { tokensOf } from './read-script';
import type { SourceTree } from './source-tree';

export interface PublishedFile {
  /** From the package's root. */
  path: string;
  bytes: Buffer;
  /** Its package.json starts it, so it is code whatever its name. */
  isEntry: boolean;
}

const METADATA =
  /\.(dist|egg)-info\/[^/]+$|\.dist-info\/(licenses|sboms)\/|\.tsbuildinfo$|(^|\/)(py\.typed|\.npmignore|\.gitkeep|(licen[sc]e|notice|third[-_]party|changelog|authors)[\w.-]*)$|\.(LICENSE|LEGAL)\.txt$/i;

async function differsOnlyInVersion(text: string, original: string): Promise<boolean> {
  const [ours, theirs] = [await tokensOf(text), await tokensOf(original)];
  const isVersion = (value: string): boolean => /^v?\d+\.\d+\.\d+([+-][\w.-]+)?$/.test(value);
  return (
    ours.length === theirs.length &&
    ours.every(
      ({ value, isString }, at) =>
        isString === theirs[at]?.isString && (value === theirs[at]?.value || (isString && isVersion(value))),
    )
  );
}

function unexplained(isCode: boolean, original: string | undefined): Verdict {
  const reason = original ? `It differs from ${original}.` : 'The source has no such file.';
  return { origin: 'unexplained', isCode, reason };
}

async function judgeData({ path: file }: PublishedFile, text: string | null, tree: SourceTree): Promise<Verdict> {
  const json = kinds.jsonObject(text?.replace(/^\)\]\}'.*\n/, ''));
  if (file.endsWith('.map') && json && ('mappings' in json || 'sections' in json)) {
    return { origin: 'built', reason: 'A source map.' };
  }
  if (kinds.DECLARATIONS.test(file)) return { origin: 'built', reason: 'Type declarations, which do not run.' };
  if (METADATA.test(file) || file === 'setup.cfg') return { origin: 'generated' };
  for (const namesake of json ? tree.namesakes(file) : []) {
    const original = kinds.jsonObject(await tree.text(namesake));
    if (original && isDeepStrictEqual({ ...original, version: null }, { ...json, version: null })) {
      return { origin: 'built', reason: `${namesake}, written out again.` };
    }
  }
  return unexplained(false, tree.at(file));
}

/** 'script' is for JavaScript that may be build output, which takes the whole source to judge. */
export async function judgeFile(published: PublishedFile, tree: SourceTree): Promise<Verdict | 'script'> {
  const { path: file, bytes, isEntry } = published;
  const name = path.posix.basename(file);
  const text = kinds.plainText(bytes);
  const original = tree.at(file);
  const copy = await tree.copyOf(file, bytes);
  // Another manifest of the repository, such as a test's, is no excuse for what this one installs.
  if (file === 'package.json' && copy !== original) return judgePackageJson(file, text ?? '', tree);
  if (copy) return { origin: 'identical', ...(copy !== original && { reason: `Same as ${copy}.` }) };
  if (name === 'package.json') return judgePackageJson(file, text ?? '', tree);
  if (/(^|\.egg-info\/)PKG-INFO$|\.dist-info\/METADATA$/.test(file)) return judgePythonMetadata(text ?? '', tree);

  if (kinds.isNative(file, bytes)) {
    return tree.files.some((source) => kinds.NATIVE_SOURCE.test(source.path))
      ? { origin: 'unverified', reason: 'Machine code cannot be compared with its source.' }
      : unexplained(true, original);
  }
  const interpreter = text?.startsWith('#!') ? (text.split('\n', 1)[0] ?? null) : null;
  if (text !== null && (file.endsWith('.py') || interpreter?.includes('python'))) {
    return (await explainPython(file, text, tree)) ?? unexplained(true, original ?? tree.namesakes(file)[0]);
  }
  const forNode = interpreter !== null && /\b(node|bun|deno|tsx)\b/.test(interpreter);
  if (kinds.OTHER_CODE.test(file) || (interpreter && !forNode && !kinds.SCRIPT.test(file))) {
    return unexplained(true, original);
  }
  if (!isEntry && !forNode && !kinds.isScript(file)) return judgeData(published, text, tree);
  if (!original || kinds.BUILD_FOLDER.test(file)) return 'script';
  if (await differsOnlyInVersion(text ?? bytes.toString(), (await tree.text(original)) ?? '')) {
    return { origin: 'built', reason: `${original}, but for comments, spacing or the version.` };
  }
  // Output that was committed beside its TypeScript may be stale.
  const compiled = /\.[cm]?js$/.test(file) && tree.counterparts(file).some((source) => /\.[cm]?tsx?$/.test(source));
  return compiled ? 'script' : unexplained(true, original);
}
