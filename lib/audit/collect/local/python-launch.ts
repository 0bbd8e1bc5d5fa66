import { existsSync } from 'node:fs';
import path from 'node:path';
import { flagSet, readFlags, valuesOf } from '@/lib/audit/import/launch/flags';
import { CollectError } from '../collect-error';
import { defaultBin } from '../npm/choose-bin';
import { ancestorsOf } from '../paths';
import type { Confinement } from './confinement';
import { pythonOf } from './folder-command';
import type { Command } from './plan-command';
import { readProject } from './python-project';

/** A Python command that stands for a launcher, with what that launcher would have installed. */
export interface PythonLaunch extends Command {
  /** The project's folder. Its code must be importable, wherever in it that lies. */
  project: string | null;
  added: string[];
  extras: string[];
  python: string | null;
}

const UV_TAKES_VALUE = flagSet(`--directory --project --with -w --with-editable --with-requirements --python -p --extra
  --group --no-group --only-group --package --env-file --index --default-index --index-url -i --extra-index-url
  --find-links -f --cache-dir --config-file --color --prerelease --resolution --index-strategy --exclude-newer
  --link-mode --python-preference --refresh-package --reinstall-package --upgrade-package -P`);
const ENTRY_POINT = /^([\w.]+) ?: ?([\w.]+)/;

/** What an installer would write as the program of that name. */
function callOf(name: string, entryPoint: string): string[] {
  const [, module, member] = ENTRY_POINT.exec(entryPoint) ?? [];
  if (!module) throw new CollectError('unsupported', `The script "${name}" in pyproject.toml is not MODULE:FUNCTION.`);
  const call = `importlib.import_module("${module}").${member}()`;
  return ['-c', `import importlib, sys; sys.argv[0] = ${JSON.stringify(name)}; sys.exit(${call})`];
}

/** A program that a dependency installs beside the interpreter. */
function installedProgram(name: string): string[] {
  const program = `os.path.join(os.path.dirname(sys.executable), ${JSON.stringify(name)})`;
  return ['-c', `import os, runpy, sys; runpy.run_path(${program}, run_name="__main__")`];
}

/** Null for any other command. uv itself cannot run in the sandbox, where it could fetch nothing. */
export function uvRunLaunch({ command, args, cwd }: Command, confinement: Confinement): PythonLaunch | null {
  if (!/^uv(\.exe)?$/.test(path.basename(command))) return null;
  const before = readFlags(args, UV_TAKES_VALUE);
  if (before.rest[0] !== 'run') return null;
  const after = readFlags(before.rest.slice(1), UV_TAKES_VALUE);
  const flags = [...before.flags, ...after.flags];
  const has = (...names: string[]): boolean => flags.some(([name]) => names.includes(name));
  const [target, ...rest] = after.rest;
  if (target === undefined) throw new CollectError('unsupported', '`uv run` is given nothing to run. Name the script.');

  const directory = valuesOf(flags, '--directory').at(-1);
  const base = directory === undefined ? cwd : confinement.admit(path.resolve(cwd ?? '.', directory));
  const start = path.resolve(base ?? '.', valuesOf(flags, '--project').at(-1) ?? '.');
  const found = [start, ...ancestorsOf(start)].find(
    (folder) => confinement.allows(folder) && existsSync(path.join(folder, 'pyproject.toml')),
  );
  const project = found === undefined || has('--no-project') ? null : confinement.admit(found);
  const scripts = project === null ? {} : readProject(project).scripts;
  // A comma outside brackets and before a name starts another requirement.
  const added = valuesOf(flags, '--with', '-w').flatMap((list) => list.split(/,(?=[a-z])(?![\w,-]*\])/i));

  function pythonArguments(name: string): string[] {
    if (has('-m', '--module')) return ['-m', name];
    if (/^python[\d.]*$/.test(name)) return [];
    if (has('-s', '--script') || /\.pyw?$|\//.test(name)) return [name];
    return Object.hasOwn(scripts, name) ? callOf(name, scripts[name] ?? '') : installedProgram(name);
  }
  return {
    command: project !== null && added.length === 0 ? pythonOf(project) : 'python3',
    args: [...pythonArguments(target), ...rest],
    cwd: has('--project') ? project : (base ?? project),
    project,
    added,
    extras: valuesOf(flags, '--extra'),
    python: /^\D*(3\.\d+)/.exec(valuesOf(flags, '--python', '-p').at(-1) ?? '')?.[1] ?? null,
  };
}

/** A folder that starts by the script in its pyproject.toml. Null when it has none, or several to choose from. */
export function projectLaunch(folder: string, args: string[]): PythonLaunch | null {
  const { name, scripts } = readProject(folder);
  const script = defaultBin(name ?? '', scripts);
  if (script === null) return null;
  const command = { command: pythonOf(folder), args: [...callOf(script, scripts[script] ?? ''), ...args], cwd: folder };
  return { ...command, project: folder, added: [], extras: [], python: null };
}
