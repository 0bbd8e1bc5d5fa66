import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { CollectError } from '../collect-error';
import { findProgram } from '../local/interpreter';
import { realPathsOf, statOf } from '../paths';

/** One of this machine's own interpreters. A server's own is never among them, as these run outside the sandbox. */
export interface Python {
  /** A real path, so never a virtual environment's. */
  program: string;
  /** Such as 3.12. */
  version: string;
}

/** The first with audit hooks, which keep pip from starting a build. */
const OLDEST_MINOR = 8;
/** The MCP SDK needs it, and on an older one pip would quietly choose old releases. */
const OLDEST_PREFERRED_MINOR = 10;
const VERSIONED_NAME = /^python(3\.\d+)$/;

export const INSTALL_PYTHON = 'Install one with your package manager, pyenv or `uv python install`.';

const minorOf = ({ version }: Python): number => Number(version.slice(2));

/** One for each minor version: the usual `python3` first, then the newest. Found without running any. */
export function findPythons(preferred: string | null = null): Python[] {
  const { PATH = '', PYENV_ROOT, UV_PYTHON_INSTALL_DIR, XDG_DATA_HOME } = process.env;
  const managers = [
    path.join(PYENV_ROOT ?? path.join(homedir(), '.pyenv'), 'versions'),
    UV_PYTHON_INSTALL_DIR ?? path.join(XDG_DATA_HOME ?? path.join(homedir(), '.local/share'), 'uv/python'),
  ];
  const folders = [
    ...PATH.split(path.delimiter).filter((folder) => path.isAbsolute(folder)),
    ...managers.flatMap((manager) =>
      entriesOf(manager)
        .reverse()
        .map((folder) => path.join(folder, 'bin')),
    ),
  ];
  const named = folders.flatMap(entriesOf).filter((file) => VERSIONED_NAME.test(path.basename(file)));
  const usual = pythonsAmong([findProgram('python3') ?? '']);
  const found = [...usual, ...pythonsAmong(named)]
    .filter((python) => minorOf(python) >= OLDEST_MINOR)
    .filter((python, index, all) => all.findIndex(({ version }) => version === python.version) === index);
  if (found.length === 0) {
    const message = `Python 3.${OLDEST_MINOR} or newer is not installed on the machine that runs Gatehouse.`;
    throw new CollectError('install-failed', `${message} ${INSTALL_PYTHON}`);
  }
  const first = preferred ?? usual.find((python) => minorOf(python) >= OLDEST_PREFERRED_MINOR)?.version;
  return found.sort((a, b) => Number(b.version === first) - Number(a.version === first) || minorOf(b) - minorOf(a));
}

/** The one that a lockfile was resolved for. */
export function pythonOfVersion(version: string): Python {
  const python = findPythons().find((found) => found.version === version);
  if (python) return python;
  throw new CollectError(
    'install-failed',
    `The server is pinned to Python ${version}, which is gone. ${INSTALL_PYTHON}`,
  );
}

/** Null for a program that is not named as CPython installs itself. */
export function versionOfProgram(program: string): string | null {
  return VERSIONED_NAME.exec(path.basename(realPathsOf([program])[0] ?? ''))?.[1] ?? null;
}

function pythonsAmong(files: string[]): Python[] {
  return realPathsOf(files).flatMap((program) => {
    const version = versionOfProgram(program);
    const isShim = path.basename(path.dirname(program)) === 'shims';
    return version && !isShim && statOf(program)?.isFile() ? [{ program, version }] : [];
  });
}

export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => path.join(folder, name));
  } catch {
    return [];
  }
}
