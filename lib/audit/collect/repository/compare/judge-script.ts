import type { CodePlace } from '@/lib/audit/model/code-place';
import type { MatchedFile } from '@/lib/audit/model/source-match';
import { shorten } from '@/lib/audit/text/shorten';
import { redactExcerpt } from '../../leaks/scan-text';
import { stemOf } from './file-kinds';
import { foreignMarks, unlikeLibraries, type Foreign } from './foreign-marks';
import type { ScriptMarks } from './read-script';
import type { SourceTree } from './source-tree';
import type { Vocabulary } from './vocabulary';
import { libraryOf, packageOf } from './words';

export type Verdict = Omit<MatchedFile, 'path'>;

export interface BuiltScript {
  path: string;
  text: string;
  marks: ScriptMarks;
}

export interface Build {
  tree: SourceTree;
  known: Vocabulary;
  /** What the source imports that is neither in the repository nor imported by any published script. */
  inlined: string[];
}

const PLACES = 8;
/** A library brings at least this much with it; a few injected lines do not. */
const LIBRARY_MARKS = 20;
const HELPER_TOKENS = 2000;
const NOTES: Record<Foreign['kind'], string> = {
  address: 'an address that the source does not have',
  import: 'an import that the source does not have',
  call: 'a call or read that the source does not have here',
  text: 'text that the source does not have',
};
/** The comments by which esbuild and Rolldown say where each part of a bundle came from. */
const REGION = /^\s{0,8}\/\/(?:#region)? (\S+\.[cm]?[jt]sx?|\S+\.json)$/gm;

function placesOf({ path, text }: BuiltScript, foreign: Foreign[]): CodePlace[] {
  const distinct = new Map(foreign.toReversed().map((mark) => [mark.value, mark]));
  const kinds = Object.keys(NOTES);
  return [...distinct.values()]
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind) || a.offset - b.offset)
    .slice(0, PLACES)
    .map(({ kind, value, offset }) => ({
      file: path,
      line: text.slice(0, offset).split('\n').length,
      text: shorten(redactExcerpt(value.slice(0, 2000)), 120),
      note: NOTES[kind],
    }));
}

/** The one source file that it is a translation of: it still imports all that that file uses. */
function originalOf({ path, marks }: BuiltScript, { tree, known }: Build): [string, ScriptMarks][] {
  const key = (specifier: string): string => packageOf(specifier) ?? stemOf(specifier.replace(/\/index(\.\w+)?$/, ''));
  const kept = new Set(marks.imports.map(({ value }) => key(value)));
  return tree.counterparts(path).flatMap((file): [string, ScriptMarks][] => {
    const original = known.scripts.get(file);
    if (!original || marks.length > 2 * original.length + HELPER_TOKENS) return [];
    return original.usedImports.every((specifier) => kept.has(key(specifier))) ? [[file, original]] : [];
  });
}

/** What lies in the parts that a bundle itself says are the project's own. A forged comment only forfeits this test. */
function inOwnRegions(foreign: Foreign[], { text }: BuiltScript, { tree }: Build): Foreign[] {
  const regions = [...text.matchAll(REGION)];
  if (!regions.some(([, file = '']) => file.includes('node_modules/'))) return [];
  const isOwn = regions.map(([, file = '']) => tree.at(file) !== undefined);
  let current = -1;
  return foreign
    .toSorted((a, b) => a.offset - b.offset)
    .filter(({ offset }) => {
      while ((regions[current + 1]?.index ?? Infinity) < offset) current++;
      return isOwn[current];
    });
}

export function judgeScript(script: BuiltScript, build: Build): Verdict {
  const { known } = build;
  const unexplained = (reason: string, foreign: Foreign[]): Verdict =>
    known.complete
      ? { origin: 'unexplained', isCode: true, reason, places: placesOf(script, foreign) }
      : { origin: 'unverified', reason: 'The repository is too large to read.', places: placesOf(script, foreign) };

  const readings = originalOf(script, build)
    .map(([file, original]) => ({ file, original, foreign: foreignMarks(script.marks, known, original) }))
    .sort((a, b) => a.foreign.length - b.foreign.length);
  const [closest] = readings;
  if (closest?.foreign.length === 0) return { origin: 'built', reason: `Compiled from ${closest.file}.` };
  const [likeliest = ''] = build.tree.counterparts(script.path);
  // A bundle can share its name with a small source file by chance, so the likeliest namesake must be the one.
  if (closest && readings.some(({ file }) => file === likeliest)) {
    return unexplained(`It has more than ${closest.file}, which it is compiled from.`, closest.foreign);
  }
  const foreign = foreignMarks(script.marks, known);
  if (foreign.length === 0) return { origin: 'built', reason: 'All that survives a build is in the source.' };

  const imported = new Set(script.marks.imports.map(({ value }) => libraryOf(value)));
  const absent = [...known.libraries].filter((name) => !imported.has(name)).sort();
  const sizeable = foreign.length >= LIBRARY_MARKS;
  // A package may ship one self-contained flavour beside others that import their libraries.
  const entryImports = known.scripts.get(likeliest)?.usedImports ?? [];
  const selfContained =
    entryImports.some((specifier) => absent.includes(libraryOf(specifier) ?? '')) &&
    entryImports.some((specifier) => packageOf(specifier) === null) &&
    script.marks.imports.every(({ value }) => packageOf(value) !== null);
  const libraries = build.inlined.length > 0 ? build.inlined : sizeable || selfContained ? absent : [];
  if (libraries.length === 0) return unexplained('It has code that no source file accounts for.', foreign);

  const injected = [...inOwnRegions(foreign, script, build), ...unlikeLibraries(foreign, script.text)];
  if (injected.length > 0) return unexplained('It has code that is not the source’s, nor like a library’s.', injected);
  return {
    origin: 'unverified',
    reason: `It may inline ${shorten(libraries.join(', '), 160)}, whose code cannot be told from added code.`,
    places: placesOf(script, foreign),
  };
}
