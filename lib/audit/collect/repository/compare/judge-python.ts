import type { Verdict } from './judge-script';
import type { SourceTree } from './source-tree';

const VERSION_FILE = /(^|\/)_*(version|about|build_info)_*\.py$/;
const VERSION = /(["'])v?\d+(\.\d+)+[\w.+-]*\1/g;
const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([^\n#;]+))/gm;
/** Any call at all. Keywords before a bracket are not calls. */
const CALL = /(?<!\b(?:import|in|if|else|and|or))(?<=[\w\])])[ \t\\]*\(/;
const RUNS_CODE = /\b(exec|eval|compile|open|getattr|__import__|__builtins__)\b/;

function importsOnly(text: string, allowed: RegExp): boolean {
  return [...text.matchAll(IMPORT)].every(([, from, names]) =>
    (from ?? names ?? '').split(',').every((name) => allowed.test(name.trim())),
  );
}

/** Python is published as it is written, so only a few generators explain a difference. Null when none does. */
export async function explainPython(file: string, text: string, tree: SourceTree): Promise<Verdict | null> {
  for (const namesake of tree.namesakes(file)) {
    if ((await tree.text(namesake))?.replace(VERSION, '') === text.replace(VERSION, '')) {
      return { origin: 'built', reason: `${namesake}, with the version filled in.` };
    }
  }
  // A coding line can make a comment mean anything.
  if (/^#.*coding[:=][ \t]*(?![ \t]|utf-?8)/im.test(text)) return null;
  const code = text.replace(/^[ \t]*#[^\n\r'"]*$/gm, '');
  if (code.trim() === '') return { origin: 'generated', reason: 'It is empty.' };
  if (VERSION_FILE.test(file) && importsOnly(code, /^(typing|__future__)$/) && !CALL.test(code)) {
    return { origin: 'generated', reason: 'It only records the version.' };
  }
  const proto = /([^/]+)_pb2(_grpc)?\.py$/.exec(file)?.[1];
  const compiled = proto && tree.namesakes(`${proto}.proto`).length > 0 && !RUNS_CODE.test(code);
  return compiled && importsOnly(code, /^(google\.|grpc|warnings|\.)|_pb2\b/)
    ? { origin: 'unverified', reason: `Generated from ${proto}.proto, which cannot be compared with it.` }
    : null;
}
