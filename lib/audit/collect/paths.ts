import { accessSync, constants, realpathSync, statSync, type Stats } from 'node:fs';
import path from 'node:path';

/** Whether `inner` is `outer` or lies beneath it. Both are absolute and normalised. */
export function isWithin(inner: string, outer: string): boolean {
  return inner === outer || inner.startsWith(outer === '/' ? outer : `${outer}/`);
}

/** Those that lie beneath no other, each once and in order. */
export function outermost(paths: readonly string[]): string[] {
  const distinct = [...new Set(paths)];
  return distinct.filter((inner) => !distinct.some((outer) => outer !== inner && isWithin(inner, outer)));
}

/** Nearest first, ending with the root. */
export function ancestorsOf(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...ancestorsOf(parent)];
}

/** Null for anything that cannot be looked at, whatever the reason. */
export function realPathOf(file: string): string | null {
  try {
    return realpathSync.native(file);
  } catch {
    return null;
  }
}

export function statOf(file: string): Stats | null {
  const real = realPathOf(file);
  return real === null ? null : statSync(real);
}

export function realPathsOf(files: readonly string[]): string[] {
  return files.flatMap((file) => realPathOf(file) ?? []);
}

/** Every match on PATH, in order. */
export function programsOnPath(name: string): string[] {
  return (process.env.PATH ?? '/usr/local/bin:/usr/bin:/bin')
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .filter(isProgram);
}

/** The first match on PATH, or else the bare name. */
export function programPath(name: string): string {
  return programsOnPath(name)[0] ?? name;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
