import { closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import path from 'node:path';
import { isWithin, programsOnPath, realPathOf, statOf } from '../paths';
import { nodeMounts, programMounts } from '../sandbox/runtime';
import type { Mount } from '../sandbox/spec';
import type { Confinement } from './confinement';

export const INTERPRETER_NAME = /^(node(js)?|bun|deno|python[\d.]*|ruby|perl|php|java|(ba|da|z)?sh)$/;

export interface Interpreter {
  /** The path to start it by, inside the sandbox. */
  program: string;
  mounts: Mount[];
  /** A Python virtual environment. It holds the server's dependencies, so it is part of the artifact. */
  environment: string | null;
}

export function isPython(interpreter: Interpreter | null): interpreter is Interpreter {
  return interpreter !== null && path.basename(interpreter.program).startsWith('python');
}

/** Looks on PATH. A version manager's shim would need the home folder, so the program behind it is taken. */
export function findProgram(name: string): string | null {
  if (name === 'node') return process.execPath;
  for (const found of programsOnPath(name)) {
    if (path.basename(path.dirname(found)) !== 'shims') return found;
    const manager = path.join(found, '../..');
    const selection = path.join(manager, 'version');
    const version = statOf(selection)?.isFile() ? readFileSync(selection, 'utf8').trim().split(/\s/)[0] : '';
    const selected = path.join(manager, 'versions', version ?? '', 'bin', name);
    if (version && existsSync(selected)) return selected;
  }
  return name === 'python' ? findProgram('python3') : null;
}

/** The program that a script's first line names, without the `env` in front. */
export function shebangOf(file: string): string | null {
  const head = Buffer.alloc(256);
  const descriptor = openSync(file, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  return /^#! *(?:\S*\/env +(?:-\S+ +)*)?([^\s\0]+)/.exec(head.toString())?.[1] ?? null;
}

export function virtualEnvironmentOf(program: string): string | null {
  const folder = realPathOf(path.join(program, '../..'));
  return folder !== null && existsSync(path.join(folder, 'pyvenv.cfg')) ? folder : null;
}

/** Works from the files alone: asking the interpreter would run it outside the sandbox. */
export function describeInterpreter(program: string, confinement: Confinement): Interpreter {
  const real = realPathOf(program) ?? program;
  if (path.basename(real).startsWith('node')) return { program: real, mounts: nodeMounts(real), environment: null };
  const prefix = path.join(real, '../..');
  const lib = path.join(prefix, 'lib');
  const ownsPrefix = path.basename(path.dirname(real)) === 'bin' && !confinement.isShared(prefix);
  const mounts = programMounts(real, ...(ownsPrefix && realPathOf(lib) === lib ? [lib] : []));
  const environment = virtualEnvironmentOf(program);
  if (environment === null) return { program: real, mounts, environment };
  // Python finds its environment by the path that it was started by, so the links on the way must lead somewhere.
  const aliases = linkTargets(path.join(environment, 'bin'))
    .filter((target) => realPathOf(target) === real && target !== real && !/^\/(usr|bin)\//.test(target))
    .filter((target) => !isWithin(target, environment))
    .map((target) => ({ source: real, target }));
  return {
    program: path.join(environment, 'bin', path.basename(program)),
    mounts: [...mounts, ...aliases],
    environment,
  };
}

function linkTargets(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink())
    .map((entry) => path.resolve(folder, readlinkSync(path.join(folder, entry.name))));
}
