import path from 'node:path';
import type { Contents } from '../contents/contents';
import { ancestorsOf, isWithin } from '../paths';
import { findInImage } from '../sandbox/resolve-links';
import type { ImageLaunch } from './image-launch';
import type { RootFileSystem } from './root-file-system';

/** Which of an image's files are the server's own: those at `parts`, named from `folder`. */
interface Application {
  folder: string;
  parts: string[];
}

const MANIFESTS = ['package.json', 'pyproject.toml', 'setup.py'];
const INSTALLED = /(^|\/)(node_modules|(site|dist)-packages|\.?venv|__pycache__|\.git|\.cache|\.npm)\//;
/** They start a server, and are not it. */
const PACKAGE_MANAGER = /\/(node_modules\/(npm|pnpm|yarn|corepack|tsx|ts-node)|yarn-v[\d.]+)\//;
const PYTHON_RUNNERS = ['pip', 'poetry', 'pipx', 'uv', 'uvicorn', 'gunicorn', 'mcp', 'fastmcp'];
const SCRIPT = /\.([cm]?[jt]s|py)$/;
/** Folders that hold much else besides. */
const SHARED = /^\/(usr(\/local)?\/?)?(s?bin|lib)?$/;

function pythonPackage(root: RootFileSystem, module: string | undefined): Application | null {
  const name = module?.split('.')[0] ?? '';
  if (!/^\w+$/.test(name) || PYTHON_RUNNERS.includes(name)) return null;
  const installed = new RegExp(`^(.*/(?:site|dist)-packages)/(${name}(?:\\.py$|(?=/)))`);
  const [, folder, part = ''] = installed.exec(root.files.find((file) => installed.test(file.path))?.path ?? '') ?? [];
  return folder ? { folder: `/${folder}`, parts: [`/${folder}/${part}`] } : null;
}

async function behindProgram(root: RootFileSystem, file: string, cwd: string): Promise<Application | null> {
  if (PACKAGE_MANAGER.test(file)) return null;
  if (!SCRIPT.test(file)) {
    const text = (await root.text(file)) ?? '';
    // An installer's stub for a Python program only imports it.
    const isStub = /^#!/.test(text) && /\/bin\/[^/]+$/.test(file) && text.includes('sys.exit(');
    if (isStub) return pythonPackage(root, /^\s*from ([\w.]+) import/m.exec(text)?.[1]);
    if (!/^#!.*\b(node|python|bun|deno)/.test(text)) return null;
  }
  const folders = ancestorsOf(file).filter((folder) => !SHARED.test(folder));
  const folder =
    folders.findLast((each) => isProject(root, each) && !INSTALLED.test(file.slice(each.length))) ??
    folders.find((each) => each === cwd) ??
    folders[0];
  return folder ? { folder, parts: [folder] } : { folder: path.dirname(file), parts: [file] };
}

function isProject(root: RootFileSystem, folder: string): boolean {
  return MANIFESTS.some((name) => findInImage(root.folder, path.join(folder, name)));
}

async function findApplication(root: RootFileSystem, launch: ImageLaunch, args: string[]): Promise<Application> {
  const fileAt = (file: string): string[] => {
    const found = findInImage(root.folder, file);
    return found?.stats.isFile() ? [found.real] : [];
  };
  const filesNamedBy = (word: string): string[] =>
    [launch.cwd, ...launch.path].flatMap((folder) => fileAt(path.resolve(launch.cwd, folder, word))).slice(0, 1);
  const split = (text: string): string[] => text.split(/[\s"';&|]+/).filter(Boolean);
  const cwd = findInImage(root.folder, launch.cwd)?.real ?? '/';
  const words = [...launch.command, ...args].flatMap(split).slice(0, 200);
  const programs = words.flatMap(filesNamedBy);
  // A wrapper script names the server in its last command.
  const wrappers = await Promise.all(programs.map(async (file) => (await root.text(file)) ?? ''));
  const wrapped = wrappers.flatMap((text) => (/^#!.*sh\b/.test(text) ? split(text).slice(-50) : []));
  const all = [...words, ...wrapped];
  for (const [index, word] of all.entries()) {
    const [file] = filesNamedBy(word);
    const found = word === '-m' ? pythonPackage(root, all[index + 1]) : file && (await behindProgram(root, file, cwd));
    if (found) return found;
  }
  return SHARED.test(cwd) ? { folder: '/', parts: programs } : { folder: cwd, parts: [cwd] };
}

/** The package that the image's command starts, or else its working folder. The base and dependencies are left out. */
export async function applicationFiles(root: RootFileSystem, launch: ImageLaunch, args: string[]): Promise<Contents> {
  const { folder, parts } = await findApplication(root, launch, args);
  const files = root.files
    .filter((file) => parts.some((part) => isWithin(`/${file.path}`, part)))
    .map((file) => ({ ...file, path: path.relative(folder, `/${file.path}`) }))
    .filter((file) => !INSTALLED.test(file.path));
  return { files, omitted: [], read: (file) => root.read(path.join(folder, file)) };
}
